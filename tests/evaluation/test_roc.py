import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodcourse.evaluation.roc import auc, delong, delong_difference, roc_curve, rule_accuracy, youden_cutoff
from support.data import fixture_table, r_answers

DATA, PROC = fixture_table("roc"), r_answers("roc")["markers"]


@pytest.mark.parametrize("name", PROC)
def test_agrees_with_proc(name):
    marker, outcome, expected = DATA[name], DATA.outcome, PROC[name]
    area, curve = delong(marker, outcome), roc_curve(marker, outcome)
    assert [area["auc_low"], area["auc"], area["auc_high"]] == pytest.approx(expected["auc"], abs=1e-10)
    assert auc(marker, outcome) == pytest.approx(area["auc"])
    assert curve.sensitivity == pytest.approx(expected["sensitivity"], abs=1e-10)
    assert curve.specificity == pytest.approx(expected["specificity"], abs=1e-10)
    rule = rule_accuracy(marker >= youden_cutoff(marker, outcome), outcome)
    for measure, value in expected["youden"].items():
        assert rule[measure] == pytest.approx(value if isinstance(value, float | int) else np.nan, nan_ok=True)
    paired = delong_difference(marker, DATA.tied, outcome)
    interval = [paired["difference_low"], paired["difference_high"]]
    assert interval == pytest.approx(expected["against_tied"]["interval"], abs=1e-10)
    assert paired["p_value"] == pytest.approx(expected["against_tied"]["p_value"], abs=1e-10)


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans(), st.integers(1, 4)), max_size=30))
def test_area_and_cutoff_match_counting_and_weights_are_repeats(rows):
    marker, outcome, weights = map(np.array, zip(*[*rows, (3, True, 1), (2, False, 2)], strict=True))
    yes, no = (np.repeat(marker[side], weights[side]) for side in (outcome, ~outcome))
    assert auc(marker, outcome, weights) == pytest.approx((np.sign(yes[:, None] - no).mean() + 1) / 2)
    best = max(np.unique(marker), key=lambda cut: (yes >= cut).sum() * len(no) + (no < cut).sum() * len(yes))
    assert youden_cutoff(np.repeat(marker, weights), np.repeat(outcome, weights)) == best


def test_noise_averages_one_half():
    rng = np.random.default_rng(0)
    areas = [auc(rng.normal(size=40), np.arange(40) < 12) for _ in range(400)]
    assert abs(np.mean(areas) - 0.5) < 3 * np.std(areas) / 20


@pytest.mark.parametrize("outcome", [[], [True, True], [False]])
def test_one_outcome_gives_no_estimate(outcome):
    marker, outcome = np.arange(len(outcome)), np.array(outcome, dtype=bool)
    values = [auc(marker, outcome), youden_cutoff(marker, outcome), *delong(marker, outcome).values()]
    assert np.isnan([*values, *delong_difference(marker, -marker, outcome).values()]).all()


@pytest.mark.parametrize(("marker", "outcome"), [([1, np.nan], [0, 1]), ([1, 2], [0, np.nan])])
def test_a_missing_value_is_never_counted(marker, outcome):
    with pytest.raises(ValueError, match="missing"):
        auc(marker, outcome)
