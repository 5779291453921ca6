"""Several p-values at once."""

from collections.abc import Sequence

import numpy as np

from moodcourse.arrays import Floats


def holm(p_values: Sequence[float]) -> Floats:
    """Each adjusted for the whole family. statsmodels' collects garbage on every call, which takes 0.1 s."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)[np.argsort(order)]


def simes(p_values: Sequence[float]) -> float:
    """One p-value from several that tend to agree, as those from splits of one sample do."""
    return float((np.sort(p_values) * len(p_values) / np.arange(1, len(p_values) + 1)).min())
