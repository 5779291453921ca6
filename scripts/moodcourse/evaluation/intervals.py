"""95% intervals, and the level of tests."""

from math import nan
from statistics import NormalDist

LEVEL = 0.05
Z_95 = NormalDist().inv_cdf(0.975)


def proportion(name: str, count: int, total: int) -> dict[str, float]:
    """The share and its Wilson interval, as the columns name, name_low and name_high."""
    share = count / total if total else nan
    low, high = wilson(share, total) if total else (nan, nan)
    return {name: share, f"{name}_low": low, f"{name}_high": high}


def wilson(share: float, total: float) -> tuple[float, float]:
    # Most jobs want only this module's constants, and statsmodels takes 0.4 s to import.
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(share * total, total, LEVEL, method="wilson")
    return max(float(low), 0.0), min(float(high), 1.0)


def number_needed(difference: float) -> float:
    """To treat, for one more patient with the outcome."""
    return 1 / difference if abs(difference) > 1e-4 else nan
