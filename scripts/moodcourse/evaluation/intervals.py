"""95% intervals, and the level of tests."""

from math import nan, sqrt
from statistics import NormalDist

LEVEL = 0.05
Z_95 = NormalDist().inv_cdf(0.975)


def proportion(name: str, count: int, total: int) -> dict[str, float]:
    """The share and its Wilson interval, as the columns name, name_low and name_high."""
    share = count / total if total else nan
    low, high = wilson(share, total) if total else (nan, nan)
    return {name: share, f"{name}_low": low, f"{name}_high": high}


def wilson(share: float, total: float) -> tuple[float, float]:
    centre, reach = share * total + Z_95**2 / 2, Z_95 * sqrt(share * (1 - share) * total + Z_95**2 / 4)
    return max((centre - reach) / (total + Z_95**2), 0.0), min((centre + reach) / (total + Z_95**2), 1.0)


def number_needed(difference: float) -> float:
    """To treat, for one more patient with the outcome."""
    return 1 / difference if abs(difference) > 1e-4 else nan
