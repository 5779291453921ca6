"""The valley test on a line, and the tools beside it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score
from statsmodels.stats.multitest import multipletests

from moodcourse.evaluation.agreement import adjusted_rand_index
from moodcourse.evaluation.multiplicity import holm, simes
from moodcourse.evaluation.valley import Positions, Sketch, Windows, stratified_p_value

TWO_PEAKS = Sketch(np.array([100.0, 100]), np.array([0.0, 1]), np.full(2, 0.3**2))


def exactly(along):
    return Positions(along[:, None], np.zeros((len(along), 1)), np.zeros(0))


def windows_for(sketch, at_end=lambda along: along > np.inf):
    along = np.linspace(-1, 2, 300)
    return Windows.choose(sketch, along, at_end(along))


def test_an_uncertain_patient_counts_by_the_mean_height_of_the_window():
    grid = np.linspace(-5, 5, 20_001)
    naive = np.trapezoid(np.exp(-((grid - 0.4) ** 2) / (2 * 0.1**2)) * norm.pdf(grid, 0.1, 0.5), grid)
    counted = Positions(np.array([[0.1]]), np.array([[0.25]]), np.zeros(0)).counted(np.array([0.4]), 0.1)
    assert counted.item() == pytest.approx(naive)


@pytest.mark.parametrize("right", ["model", "weights"])
def test_counts_are_unbiased_if_the_model_or_the_weights_are_right(right):
    rng, n, centres = np.random.default_rng(1), 200_000, np.array([0.0, 0.5, 1.0])
    early = rng.normal(0.5, 0.2, n)
    later = rng.normal(0, 0.5, n) if right == "model" else rng.choice([-0.5, 0.5], n)
    stays = np.abs(early - 0.5) > 0.1 if right == "model" else rng.random(n) < 0.6
    means, variances = np.column_stack([early, early + stays * later]), np.column_stack([np.ones(n), ~stays]) * 0.25
    counted = Positions(means, variances, np.array([1 / 0.6])).counted(centres, 0.1).mean(axis=1)
    assert counted == pytest.approx(exactly(early + later).counted(centres, 0.1).mean(axis=1), abs=0.004)


def test_windows_go_to_the_peaks_and_the_valley_and_nowhere_under_one_peak():
    assert windows_for(TWO_PEAKS).centres == pytest.approx([0, 0.5, 1], abs=0.11)
    assert windows_for(TWO_PEAKS._replace(variances=np.full(2, 0.55**2))).promise == 0


def test_a_pile_at_the_end_of_the_scale_is_no_peak():
    assert windows_for(TWO_PEAKS, lambda along: along < 0.4).centres[0] > 0.4


def test_the_level_is_met_on_a_shelf_and_two_peaks_are_found():
    rng, windows = np.random.default_rng(2), windows_for(TWO_PEAKS)
    shelves = [np.append(rng.uniform(-1, 2, 600), rng.uniform(-1, 0.05, 600)) for _ in range(2000)]
    level = np.mean([stratified_p_value([windows], [exactly(along)]) <= 0.05 for along in shelves])
    assert level <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / 2000)
    # The sketch is of 200 patients, and promises z = 2.3. Three times as many should give 3.9 on each side.
    peaks = [rng.normal(rng.integers(2, size=600), 0.3) for _ in range(500)]
    assert np.mean([stratified_p_value([windows], [exactly(along)]) <= 0.05 for along in peaks]) > 0.95


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_simes_is_the_least_adjusted_p_value_of_benjamini_and_hochberg(p_values):
    assert simes(p_values) == pytest.approx(multipletests(p_values, method="fdr_bh")[1].min())


def test_holm_matches_statsmodels():
    p_values = [0.04, 0.001, 0.04, 0.6, 0.012, 0.9]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_adjusted_rand_index_matches_scikit_learn():
    rng = np.random.default_rng(3)
    first = rng.integers(3, size=200)
    second = np.where(rng.random(200) < 0.6, first, rng.integers(5, size=200))
    counts = np.bincount(5 * first + second, minlength=15).reshape(3, 5)
    assert adjusted_rand_index(counts) == pytest.approx(adjusted_rand_score(first, second))
    assert np.isnan(adjusted_rand_index(np.array([[7]])))
