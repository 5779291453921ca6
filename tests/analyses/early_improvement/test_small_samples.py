"""Shrunken predictions, cross-validation where a split is too small, and what is said of them."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from moodcourse.analyses.early_improvement.checks.crossfit import folds_of
from moodcourse.analyses.early_improvement.estimator import EarlyImprovement
from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome, population
from moodcourse.analyses.early_improvement.items import _TOPICS, with_topics
from moodcourse.analyses.early_improvement.performance import measures
from moodcourse.analyses.early_improvement.text.findings import _gains
from moodcourse.config.scales import ITEM_MAXIMA
from moodcourse.evaluation.roc import delong
from moodcourse.simulation.reading import read_cohort
from support.early import PRIMARY, planned

QUICK = PRIMARY | {"models": ["total", "items"], "folds": 3, "bootstrap": 0, "leave_one_trial_out": "none"}


@pytest.fixture(scope="module")
def large_pool():
    return read_cohort("antidepressant_trials", patients=4000)


@pytest.fixture(scope="module")
def crossed(small_pool):
    return EarlyImprovement(**QUICK).fit(small_pool)


def test_shrunken_predictions_beat_the_refit_on_new_patients(large_pool):
    _, plan, patients = planned(large_pool, **PRIMARY)
    patients = population(patients, "response", 6, "items")
    rows = []
    for number in range(10):
        shuffled = patients.sample(frac=1, random_state=number)
        for source in ("lasso", "refit"):
            fit = fit_outcome(Procedure(plan, 1, predict_from=source), shuffled[:200], "response", 6, ["items"])[0].fit
            rows.append(measures(fit, shuffled[200:]) | {"source": source})
    found = pd.DataFrame(rows).groupby("source")[["brier", "calibration_slope"]].median()
    assert found.brier["lasso"] < found.brier["refit"]
    assert found.calibration_slope["refit"] < 0.75 < found.calibration_slope["lasso"] < 1.25


def test_only_a_sample_that_can_spare_them_has_patients_held_out(crossed, large_pool):
    assert not crossed.patients["split"].held_out.any()
    large = EarlyImprovement(**QUICK).fit(large_pool)
    assert large.patients["split"].held_out.mean() == pytest.approx(0.2, abs=0.01)
    assert "held-out" in large.findings[0]
    assert "by cross-validation" in crossed.findings[0]


def test_each_patient_is_scored_by_a_fit_without_their_fold(crossed, small_pool):
    patients = planned(small_pool, **QUICK)[2]
    fold = folds_of(patients, crossed.model.fits[1], 3, 1)
    scored = crossed.patients["predictions"]
    inside = patients.loc[fold.index[fold == 1]]
    others = patients.loc[fold.index[fold != 1]]
    fit = fit_outcome(Procedure(crossed.model.plan, 1, 3), others, "response", 6, ["items"])[0].fit
    np.testing.assert_allclose(scored.probability_items[inside.index], fit.probability(inside), rtol=1e-5)

    scored = scored.dropna(subset=["observed", "probability_items"])
    by_fold = scored.probability_items.groupby(fold)
    naive = delong((by_fold.rank() - 0.5) / by_fold.transform("size"), scored.observed)
    printed = crossed.tables["performance"].iloc[1]
    assert (printed.auc, printed.auc_se) == pytest.approx((naive["auc"], 2**0.5 * naive["auc_se"]), rel=1e-4)
    gain = crossed.tables["comparisons"].iloc[0]
    error = (gain.difference_high - gain.difference) / norm.ppf(0.975)
    assert gain.p_value == pytest.approx(2 * norm.sf(abs(gain.difference) / error), rel=1e-3)


def test_the_simple_rule_is_the_cross_table(crossed, small_pool):
    placebo = planned(small_pool, **QUICK)[2].query("treatment_group == 'placebo'")
    cells = pd.crosstab(placebo.total_improved, placebo.response_6, normalize="index")
    row = crossed.tables["simple_rule"].set_index("treatment_group").loc["placebo"]
    assert (row.n, row.ppv, row.npv) == pytest.approx((placebo.response_6.count(), cells[1][1], cells[0][0]), rel=1e-5)


def test_items_are_named_by_topic(crossed):
    assert {name: len(text.split("; ")) for name, text in _TOPICS.items()} == {
        name: len(maxima) for name, maxima in ITEM_MAXIMA.items()
    }
    assert with_topics(crossed.model.plan, "item 4 improved × AGE") == "item 4 (insomnia, early) improved × AGE"


def test_a_gain_says_when_another_outcome_lacks_it():
    pairs = pd.DataFrame({"outcome": ["response", "remission"], "difference_low": [0.01, -0.02]}).assign(
        week=6, model="items", comparator="total", note="", difference=0.03, difference_high=0.06
    )
    (sentence,) = _gains(pairs, ("response", 6))
    assert "raised the AUC for response at week 6" in sentence
    assert sentence.endswith("But it made no clear difference to the AUC for remission at week 6.")
    assert "But" not in next(_gains(pairs.assign(difference_low=0.01), ("response", 6)))
