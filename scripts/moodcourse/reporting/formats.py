"""Numbers as a journal prints them. What could not be estimated is a dash."""

from collections.abc import Sequence
from math import isnan

BLANK = "–"


def number(value: float, digits: int = 2) -> str:
    return BLANK if isnan(value) else f"{value:z,.{digits}f}".replace("-", "−")


def significant(value: float, digits: int = 3) -> str:
    return BLANK if isnan(value) else f"{value:z.{digits}g}".replace("-", "−")


def percent(share: float, digits: int = 0) -> str:
    return BLANK if isnan(share) else f"{number(100 * share, digits)}%"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, 3 if p < 0.1 else 2)


def p_statement(p: float) -> str:
    return "p not estimable" if isnan(p) else "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def interval(estimate: float, low: float, high: float, digits: int = 2) -> str:
    if isnan(estimate):
        return BLANK
    return f"{number(estimate, digits)} ({number(low, digits)} to {number(high, digits)})"


def count_and_percent(count: int, total: int) -> str:
    return f"{count:,} ({percent(count / total)})" if total else "0"


def listing(items: Sequence[object]) -> str:
    words = [str(item) for item in items]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
