"""Weighted k-means on the percentiles of the predictions."""

from collections.abc import Sequence

import numpy as np
from sklearn import config_context
from sklearn.cluster import KMeans

from moodcourse.analyses.subtypes.model import Centres
from moodcourse.arrays import Floats
from moodcourse.progress import tracked
from moodcourse.seeds import stream

# The starts run on a summary of this many cells at most. The best of each round is then polished on everyone.
MOST_CELLS, ROUNDS = 600, 5


def find_centres(profiles: Floats, weight: Floats, counts: Sequence[int], starts: int, seed: int) -> dict[int, Centres]:
    """For each count, the centres from lowest to highest mean. If distinct profiles are too few, each is a centre."""
    points, mass = _merge(profiles, weight, profiles)
    cells, cell_mass = _summary(points, mass)
    found = {}
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for k in tracked(counts, "clustering"):
            centres = points
            if len(points) > k:
                seeds = stream(seed, "subtype clusters", k).integers(2**31, size=ROUNDS)
                shares = [len(share) for share in np.array_split(np.arange(starts), ROUNDS)]
                rough = [
                    KMeans(k, init="random", n_init=share, random_state=each).fit(cells, sample_weight=cell_mass)
                    for share, each in zip(shares, seeds, strict=True)
                    if share
                ]
                distinct = {round(fit.inertia_ / mass.sum(), 8): fit.cluster_centers_ for fit in rough}
                fits = [
                    KMeans(k, init=each, n_init=1, tol=0).fit(points, sample_weight=mass) for each in distinct.values()
                ]
                centres = min(fits, key=lambda fit: fit.inertia_).cluster_centers_
            found[k] = tuple(map(tuple, centres[np.argsort(centres.mean(axis=1), kind="stable")].tolist()))
    return found


def _summary(points: Floats, mass: Floats) -> tuple[Floats, Floats]:
    summary, width = (points, mass), 4.0
    while len(summary[0]) > MOST_CELLS and len((coarser := _merge(points, mass, points // width))[0]) > MOST_CELLS / 4:
        summary, width = coarser, width * 1.25
    return summary


def _merge(points: Floats, mass: Floats, keys: Floats) -> tuple[Floats, Floats]:
    """The weighted mean and the weight of the points that share a row of keys."""
    cell = np.zeros(len(points), dtype=np.int64)
    for column in keys.T:
        cell = np.unique(cell * len(points) + np.unique(column, return_inverse=True)[1], return_inverse=True)[1]
    total = np.bincount(cell, mass).astype(float)
    return np.column_stack([np.bincount(cell, mass * column) / total for column in points.T]), total
