"""Evenly spread standard normal draws. They are a quadrature rule: the config's seed does not move them."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from moodcourse.arrays import Floats
from moodcourse.seeds import stream


@lru_cache(maxsize=32)
def normal_draws(log2_count: int, dimensions: int, shift: int = 0) -> Floats:
    """A Sobol net through the normal quantile function. Each `shift` gives an independent copy."""
    # scipy.stats takes a third of a second to import, which jobs that only read a partition are spared.
    from scipy.stats import qmc

    count = 2**log2_count
    if dimensions == 0:
        return np.zeros((1, 0))
    cells = (qmc.Sobol(dimensions, scramble=False).random_base2(log2_count) * count).astype(np.int64)
    cells ^= stream(0, "digital shift", shift).integers(count, size=dimensions)
    return ndtri((np.arange(count) + 0.5) / count)[cells]
