"""Our search, with all its starts, against one start of KMeans on a million draws."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin_min

from benchmarks.inputs import given_input
from benchmarks.rows import Race, Theirs
from benchmarks.suites.mixed_model import fit_cubic, simulated
from benchmarks.timing import once, timed
from moodcourse.analyses.principal_points.draws import normal_draws
from moodcourse.analyses.principal_points.search import SAME_R2, find_principal_points
from moodcourse.arrays import Floats

PEERS = ["scikit-learn"]
PEER_RUNS = 3


def ours(spreads: Floats, k: int) -> Floats:
    normal_draws.cache_clear()
    return find_principal_points(spreads, k).points


def r2(points: Floats, draws: Floats) -> float:
    """Over the draws' mirror images too, so that it does not matter which image of a solution was found."""
    images = [points * [first, second, 1, 1] for first in (1, -1) for second in (1, -1)]
    within = np.mean([np.mean(pairwise_distances_argmin_min(draws, image)[1] ** 2) for image in images])
    return float(1 - within / np.mean((draws**2).sum(axis=1)))


def kmeans(draws: Floats, k: int, seed: int) -> Floats:
    return KMeans(k, n_init=1, random_state=seed).fit(draws).cluster_centers_


def measure() -> Iterator[Race]:
    for name, visits in {"cubic.csv": given_input("cubic.csv"), "839 patients": simulated(839, 12)}.items():
        if visits is None:
            continue
        spreads = fit_cubic(visits).spreads
        draws = np.random.default_rng(1).standard_normal((10**6, 4)) * spreads
        judges = normal_draws(18, 4, 99) * spreads
        for k in (4, 5, 6, 7):
            seconds, points = timed(partial(ours, spreads, k))
            times, found = zip(*(once(partial(kmeans, draws, k, seed)) for seed in range(PEER_RUNS)), strict=True)
            reached, best = r2(points, judges), max(r2(centres, judges) for centres in found)
            agreement = f"R² {reached:.5f}; their best of {PEER_RUNS}, {best:.5f}"
            theirs = Theirs(median(times), agreement, reached > best - SAME_R2)
            yield Race(f"{k} principal points", name, seconds, "KMeans", 10, theirs)
