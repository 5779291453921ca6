from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import cohens_kappa as reference_kappa

from moodcourse.analyses.growth_mixture.rules import Marker, Rule, percent_improvement, search_rules
from moodcourse.evaluation.agreement import cohens_kappa
from moodcourse.evaluation.roc import rule_accuracy


def youden(rule, values, positive):
    met = rule.holds(values)
    return met[positive].mean() - met[~positive].mean()


@given(st.integers(0, 10**6))
def test_no_cutoff_or_pair_beats_the_ones_found(seed):
    rng, positive = np.random.default_rng(seed), np.arange(30) < 12
    values = {
        Marker("score", 2): rng.integers(8, size=30) - 2.0 * positive,
        Marker("improvement", 4): rng.integers(8, size=30) + 2.0 * positive,
    }
    found = search_rules("responder", values, positive)
    assert [rule.join for rule in found] == ["", "", "and", "or"]
    for rule in found:
        every = product(*(np.unique(values[marker]) for marker in rule.markers))
        best = max(youden(Rule("responder", rule.markers, cutoffs, rule.join), values, positive) for cutoffs in every)
        assert youden(rule, values, positive) == pytest.approx(best)


def test_25_to_20_is_an_improvement_of_20_percent():
    marker = Marker("improvement", 2)
    rule = Rule("fast", (marker,), (20.0,))
    assert rule.holds({marker: percent_improvement(np.array([25.0, 25]), np.array([20.0, 21]), 0)}).tolist() == [
        True,
        False,
    ]
    assert str(rule) == "improvement ≥ 20% at week 2"


def test_the_papers_table_3_gives_its_kappa():
    table = np.array([[116, 33, 7], [140, 403, 111], [0, 45, 502]])
    found, reference = cohens_kappa(table), reference_kappa(table)
    assert (np.trace(table), table.sum(), round(found["kappa"], 3)) == (1021, 1357, 0.603)
    assert (found["kappa_low"], found["kappa_high"]) == pytest.approx((reference.kappa_low, reference.kappa_upp))
    assert np.isnan(cohens_kappa(np.array([[5, 7], [0, 0]]))["kappa"])


def test_the_papers_sensitivity_and_specificity_give_its_predictive_values():
    fast = np.arange(1357) < 156
    met = np.concatenate([np.arange(156) < 0.93 * 156, np.arange(1201) < 0.13 * 1201])
    found = rule_accuracy(met, fast)
    assert (round(found["ppv"], 2), round(found["npv"], 2)) == (0.48, 0.99)


def test_improvement_counts_from_the_least_score_of_the_scale():
    assert percent_improvement(np.array([5.0, 1]), np.array([3.0, 1]), 1) == pytest.approx([50, np.nan], nan_ok=True)
