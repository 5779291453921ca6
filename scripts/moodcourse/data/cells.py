"""What one cell means, however it was typed."""

import re

MISSING_LABELS = frozenset({"", ".", "na", "n/a", "#n/a", "nan", "null"})
MISSING_NUMBERS = MISSING_LABELS | {"nd"}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)


def as_text(cell: object) -> str:
    """Text without stray spaces or quotes; a whole number loses its decimal point, so 1503.0 is '1503'."""
    if isinstance(cell, float):
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(float(cell))
    text = " ".join(str(cell).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text


def as_number(text: str) -> float | None:
    """The number written with a decimal point or comma, or None if the text is not one."""
    text = text.replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def code_key(text: str) -> str:
    """Equal for two spellings of one code: 'Placebo' and 'PLACEBO', or 1, '1.0' and '01'."""
    number = as_number(text)
    return as_text(text).casefold() if number is None else as_text(number)


def natural_key(text: str) -> tuple[str, str]:
    """Sorts 'P2' before 'P10'."""
    return re.sub(r"\d+", lambda digits: digits[0].lstrip("0").zfill(40), text), text
