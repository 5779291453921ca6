"""JSON files, and the envelope that every frozen model is stored in."""

import json
from pathlib import Path
from typing import Any

from moodcourse.errors import Refusal

FORMAT_VERSION = 2


def write_json(value: Any, path: str | Path) -> None:
    Path(path).write_text(json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n", "utf-8")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def write_model(method: str, content: dict[str, Any], path: str | Path) -> None:
    write_json({"format_version": FORMAT_VERSION, "method": method} | content, path)


def read_model(method: str, path: str | Path) -> dict[str, Any]:
    stored = read_json(path)
    if (version := stored.pop("format_version", None)) not in range(1, FORMAT_VERSION + 1):
        raise Refusal(f"{path} has format version {version}; this release reads versions 1 to {FORMAT_VERSION}.")
    if (found := stored.pop("method", None)) != method:
        raise Refusal(f"{path} holds a {found} model, not a {method} model.")
    return _mixture_from_format_1(stored) if (version, method) == (1, "growth_mixture") else stored


def _mixture_from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Every covariate acted on the shares, and every curve ran to the end of the study period."""
    mixture, covariates = stored.pop("mixture"), stored.pop("membership")
    classes, columns = len(mixture["means"]), mixture["membership_terms"] - 1
    mixture["structure"]["share_columns"] = list(range(columns))
    shown = {"typical": [[0.0] * columns] * classes, "ends": [mixture["structure"]["basis"]["period_end"]] * classes}
    return stored | {"classes": {"mixture": mixture | {"effects": []}} | shown, "covariates": covariates}
