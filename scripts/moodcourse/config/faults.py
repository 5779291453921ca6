"""Pydantic's account of what is wrong with some settings, in the analyst's words."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from moodcourse.config.analysis import METHODS
from moodcourse.errors import Refusal


def refusal(faults: ValidationError | list[str], opening: str) -> Refusal:
    lines = [_describe(details) for details in faults.errors()] if isinstance(faults, ValidationError) else faults
    return Refusal("\n  ".join([opening, *lines]))


def _describe(details: ErrorDetails) -> str:
    # Pydantic puts the branch of a union, and a mark for a mapping's key, among the keys.
    path = [str(key) for key in details["loc"] if not str(key).startswith(("<", "["))]
    keys = ".".join(key for depth, key in enumerate(path) if not (depth == 2 and key in METHODS))
    match details["type"]:
        case "value_error":
            fault = str(details["ctx"]["error"])
        case "missing":
            fault = "this key is required."
        case "string_pattern_mismatch":
            fault = "a name starts with a letter or digit, and holds up to 60 letters, digits, '_' and '-'."
        case "model_type" | "dict_type" | "model_attributes_type":
            fault = f"expected keys and values here, but found {details['input']!r}. Check the indentation."
        case _:
            fault = f"{details['msg']}; found {details['input']!r}."
    return f"{keys}: {fault}" if keys else fault
