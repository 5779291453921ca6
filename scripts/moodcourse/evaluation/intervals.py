"""95% intervals, and the level of tests."""

from math import nan, sqrt
from statistics import NormalDist

LEVEL = 0.05
Z_95 = NormalDist().inv_cdf(0.975)


def proportion(name: str, count: int, total: int) -> dict[str, float]:
    """The share and its Wilson interval, as the columns name, name_low and name_high."""
    share = low = high = nan
    if total:
        share, centre = count / total, count + Z_95**2 / 2
        reach = Z_95 * sqrt(count * (total - count) / total + Z_95**2 / 4)
        low, high = (max((centre - reach) / (total + Z_95**2), 0.0), min((centre + reach) / (total + Z_95**2), 1.0))
    return {name: share, f"{name}_low": low, f"{name}_high": high}
