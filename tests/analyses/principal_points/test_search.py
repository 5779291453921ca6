import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from moodcourse.analyses.principal_points.kernels import cell_probabilities
from moodcourse.analyses.principal_points.search import best_mirror_image, find_principal_points


@pytest.mark.parametrize(
    ("points", "r2"),
    [
        ([0], 0),
        ([-0.7979, 0.7979], 0.6366),
        ([-1.2240, 0, 1.2240], 0.8098),
        ([-1.5104, -0.4528, 0.4528, 1.5104], 0.8825),
        ([-1.7241, -0.7646, 0, 0.7646, 1.7241], 0.9201),
    ],
)
def test_known_points_of_the_standard_normal(points, r2):
    found = find_principal_points(np.ones(1), len(points))
    np.testing.assert_allclose(np.sort(found.points[:, 0]), points, atol=2e-4)
    assert found.r2 == pytest.approx(r2, abs=1e-4)


@given(k=st.integers(2, 12), ratios=st.lists(st.floats(0.1, 1), max_size=4))
def test_each_point_is_the_mean_of_its_cell_in_plain_random_draws(k, ratios):
    spreads = 3 * np.cumprod([1, *ratios])
    found = find_principal_points(spreads, k)
    draws = np.random.default_rng(0).standard_normal((200_000, len(spreads))) * spreads
    distances = cdist(draws, found.points, "sqeuclidean")
    cell = distances.argmin(axis=1)
    for index, point in enumerate(found.points):
        members = draws[cell == index]
        assert (np.abs(members.mean(axis=0) - point) < 4.5 * members.std(axis=0) / np.sqrt(len(members))).all()
    np.testing.assert_allclose(np.bincount(cell) / len(draws), found.shares, atol=0.005)
    assert found.r2 == pytest.approx(1 - distances.min(axis=1).mean() / (draws**2).sum(axis=1).mean(), abs=0.004)


@pytest.mark.parametrize("k", [4, 7])
def test_points_are_no_worse_than_kmeans_on_fresh_draws(k):
    spreads, rng = np.array([4.5, 1.8, 0.8, 0.6]), np.random.default_rng(k)
    theirs = KMeans(k, n_init=3, random_state=0).fit(rng.standard_normal((50_000, 4)) * spreads).cluster_centers_
    fresh = rng.standard_normal((500_000, 4)) * spreads
    errors = [
        cdist(fresh, points, "sqeuclidean").min(axis=1) for points in (find_principal_points(spreads, k).points, theirs)
    ]
    excess = errors[0] - errors[1]
    assert excess.mean() < 3 * excess.std() / np.sqrt(len(excess))


def test_r2_rises_with_k():
    assert (np.diff([find_principal_points(np.array([3, 2, 1.0]), k).r2 for k in range(1, 13)]) > 0).all()


def test_the_mirror_image_nearest_the_patients_is_taken():
    points = np.array([[-2, 1.0], [0, -1], [3, 0.5]])
    patients = np.repeat(points, 20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (60, 2))
    for signs in ([1, 1], [-1, 1], [1, -1], [-1, -1]):
        np.testing.assert_array_equal(best_mirror_image(points * signs, patients), points)


@pytest.mark.parametrize("dimensions", [1, 4])
def test_skipping_short_draws_gives_the_shares_of_trying_every_draw(dimensions):
    rng = np.random.default_rng(dimensions)
    points, means = rng.normal(size=(6, dimensions)), rng.normal(size=(40, dimensions))
    roots = rng.normal(size=(3, dimensions, dimensions)) * np.array([0, 0.2, 2])[:, None, None]
    pattern, draws = rng.integers(3, size=40), rng.normal(size=(dimensions, 500))
    drawn = means[:, :, None] + roots[pattern] @ draws
    nearest = ((drawn[:, None] - points[None, :, :, None]) ** 2).sum(axis=2).argmin(axis=1)
    found = cell_probabilities(points, means, roots, pattern, draws)
    assert found == pytest.approx(np.eye(6)[nearest].mean(axis=1))
