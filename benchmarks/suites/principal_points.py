"""Our search, with all its starts, against one start of KMeans on a million draws."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin_min

from benchmarks.suites.mixed_model import fit_cubic, simulated
from benchmarks.timing import Row, given_input, timed
from moodcourse.analyses.principal_points.draws import normal_draws
from moodcourse.analyses.principal_points.search import find_principal_points
from moodcourse.arrays import Floats

PEER_RUNS = 5


def ours(spreads: Floats, k: int) -> Floats:
    normal_draws.cache_clear()
    return find_principal_points(spreads, k).points


def r2(points: Floats, draws: Floats) -> float:
    """Over the draws' mirror images too, so that it does not matter which image of a solution was found."""
    images = [points * [first, second, 1, 1] for first in (1, -1) for second in (1, -1)]
    within = np.mean([np.mean(pairwise_distances_argmin_min(draws, image)[1] ** 2) for image in images])
    return float(1 - within / np.mean((draws**2).sum(axis=1)))


def kmeans(draws: Floats, k: int, seeds: Iterator[int], found: list[Floats]) -> None:
    found.append(KMeans(k, n_init=1, random_state=next(seeds)).fit(draws).cluster_centers_)


def measure() -> Iterator[Row]:
    for name, visits in {"cubic.csv": given_input("cubic.csv"), "839 patients": simulated(839, 12)}.items():
        if visits is None:
            continue
        spreads = fit_cubic(visits).spreads
        draws = np.random.default_rng(1).standard_normal((10**6, 4)) * spreads
        judges = normal_draws(20, 4, 99) * spreads
        for k in (4, 5, 6, 7):
            seconds, points = timed(partial(ours, spreads, k))
            found: list[Floats] = []
            peer_seconds, _ = timed(partial(kmeans, draws, k, count(), found), PEER_RUNS)
            best = max(r2(centres, judges) for centres in found)
            agreement = f"R² {r2(points, judges):.5f}; their best of {len(found)}, {best:.5f}"
            yield Row(f"{k} principal points", name, seconds, "KMeans", peer_seconds, agreement)
