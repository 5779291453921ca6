import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from moodcourse.evaluation.calibration import brier_score, calibration, calibration_curve
from moodcourse.evaluation.net_benefit import net_benefit
from support.data import fixture_table, r_answers

PATIENTS = st.lists(st.tuples(st.integers(0, 10), st.booleans()), min_size=1, max_size=90)


def test_intercept_and_slope_agree_with_glm_in_r():
    data = fixture_table("roc")
    ours = calibration(expit(data.smooth), data.outcome)
    for name, expected in r_answers("roc")["calibration"].items():
        assert [ours[f"calibration_{name}{end}"] for end in ("", "_low", "_high")] == pytest.approx(expected, abs=1e-6)


def test_a_known_miscalibration_is_recovered():
    rng = np.random.default_rng(3)
    truth = rng.uniform(0.05, 0.95, 20_000)
    outcome = rng.random(len(truth)) < truth
    for name, predicted, value in [("slope", 2 * logit(truth), 0.5), ("intercept", logit(truth) - 0.7, 0.7)]:
        found = calibration(expit(predicted), outcome)
        error = (found[f"calibration_{name}_high"] - found[f"calibration_{name}"]) / 1.96
        assert abs(found[f"calibration_{name}"] - value) < 3 * error


@pytest.mark.parametrize("probability", [[0.3] * 4, [0.1, 0.2, 0.7, 0.9], [0.1, 0.5, 0.5, 0.9], [0.9, 0.8, 0.1, 0.2]])
def test_there_is_no_slope_without_overlap(probability):
    found = calibration(np.array(probability), np.array([0, 0, 1, 1]))
    assert np.isnan(found["calibration_slope"]) and np.isfinite(found["calibration_intercept"])


@given(PATIENTS)
def test_net_benefit_brier_and_the_bins_match_counting(rows):
    tenths, outcome = map(np.array, zip(*rows, strict=True))
    probability = tenths / 10
    for row in net_benefit(probability, outcome)[9::10].itertuples():
        worth, acts = np.where(outcome, 1, -row.threshold / (1 - row.threshold)), probability >= row.threshold
        assert (row.net_benefit, row.net_benefit_all) == pytest.approx((np.mean(worth * acts), worth.mean()))
    assert brier_score(probability, outcome) == pytest.approx(
        np.mean(np.where(outcome, 1 - probability, probability) ** 2)
    )
    bins = calibration_curve(probability, outcome)
    assert (bins.n @ bins.observed, bins.n @ bins.predicted) == pytest.approx((outcome.sum(), probability.sum()))
    assert (np.diff(bins.predicted) > 0.09).all()
