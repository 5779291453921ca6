"""Inclusion rules, predictors and outcomes, on patients few enough to work out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from moodcourse.analyses.early_improvement.flow import analysis_flow, completers
from moodcourse.config.project import load_config
from moodcourse.config.scales import Scale
from moodcourse.errors import Refusal
from support.data import dataset_of
from support.early import GROUPS, POOL, planned
from support.project import changed

COMPLETE = {0: 20, 2: 15, 6: 10}


def study(courses, subjects=None, **description):
    """Each course maps weeks to totals."""
    rows = [(at, week, score) for at, course in enumerate(courses) for week, score in course.items()]
    patients = pd.DataFrame({"subject": range(len(courses))} | (subjects or {}))
    visits = pd.DataFrame(rows, columns=["subject", "week", "score"]).merge(patients.filter(["subject", "trial"]))
    dataset = dataset_of(visits.astype({"week": float, "score": float}), patients)
    return replace(dataset, description=replace(dataset.description, **description))


@pytest.mark.parametrize(
    ("course", "improved", "response", "remission"),
    [({0: 25, 2: 20, 6: 13}, 1, 0, 0), ({0: 26, 2: 21, 6: 13}, 0, 1, 0), ({0: 13, 2: 14, 6: 7}, 0, 0, 1)],
)
def test_thresholds_hold_exactly_and_count_from_the_minimum(course, improved, response, remission):
    shifted = study([{week: score + 20 for week, score in course.items()}], scale=Scale("from 20", 20, 80, 27))
    for dataset in (study([course]), shifted):
        patient = planned(dataset)[2].iloc[0]
        assert (patient.total_improved, patient.response_6, patient.remission_6) == (improved, response, remission)


@pytest.mark.parametrize(
    ("course", "schedule", "reason"),
    [
        ({0: 20, 2.4: 15, 5: 10}, (), ""),
        ({0: 20, 2: 15, 7: 10}, (0, 2, 6, 7), ""),
        ({0: 20, 2: 15, 4.9: 10, 7.1: 10}, (), "no rating at week 6"),
        ({0: 20, 1: 15, 3: 15, 6: 10}, (), "no rating at week 2"),
        ({0: 20, 3: 15, 6: 10}, (0, 2, 6), ""),
        ({0: 20, 1.3: 15, 6: 10}, (0, 1, 2, 6), "no rating at week 2"),
        ({2: 15, 6: 10}, (), "no baseline rating"),
        ({0: 0, 2: 0, 6: 0}, (), "baseline at the scale's minimum"),
    ],
)
def test_visit_windows_and_a_missing_outcome_stays_missing(course, schedule, reason):
    patient = planned(study([COMPLETE, course], schedule=schedule), early_week=2, outcome_weeks=6)[2].iloc[1]
    assert patient.reason_6 == reason
    assert patient[["response_6", "remission_6"]].isna().tolist() == [bool(reason)] * 2


@pytest.mark.parametrize(
    ("weeks", "early", "outcomes"), [([1, 3, 6], 1, (6,)), ([1, 2, 4, 6, 8], 2, (6, 8)), ([8, 16, 24], 8, (16,))]
)
def test_the_default_weeks_are_attended_visits(weeks, early, outcomes):
    plan = planned(study([{0: 25} | dict.fromkeys(weeks, 10)] * 20))[1]
    assert (plan.early_week, plan.outcome_weeks) == (early, outcomes)


def test_a_straggler_does_not_make_a_trial_long():
    courses = [COMPLETE | {12: 5}] * 4 + [COMPLETE | {11: 5}] + [COMPLETE] * 19
    patients = planned(study(courses, {"trial": ["long"] * 4 + ["short"] * 20}))[2]
    assert patients.reason_12.tolist() == [""] * 4 + ["trial did not run to week 12"] * 20


def test_the_flow_counts_each_patient_once_and_completers_are_compared():
    arms = ["Drug", "Drug", "pbo", "new", None, "Drug", "Drug", "Drug", "Drug"]
    courses = [COMPLETE] * 7 + [{0: 30}, {0: 32, 2: 30}]
    courses[0] = {0: 22, 2: 15, 6: 10}
    dataset = study(courses, {"arm": arms, "AGE": [18, 40, 50, 40, 40, 17.9, np.nan, 30, 31]}, control="pbo")
    _, plan, patients = planned(dataset, age="AGE", treatment_groups={"SSRI": ["drug"]}, outcome_weeks=[6])
    flow = analysis_flow(plan, {"test": patients})
    assert dict(flow.query("status == 'excluded'")[["reason", "count"]].to_numpy()) == {
        "arm is missing": 1,
        "arm is in none of treatment_groups": 1,
        "AGE is missing": 1,
        "younger than 18": 1,
        "no rating at week 2": 1,
        "no rating at week 6": 1,
    }
    assert flow.query("status in ('read', 'used')")["count"].tolist() == [9, 3]
    baseline = completers(plan, {"test": patients}).iloc[0]
    assert (baseline.n_analysed, baseline.n_excluded) == (3, 2)
    assert baseline.standardised_difference == pytest.approx((62 / 3 - 31) / np.sqrt((4 / 3 + 2) / 2))


def test_an_item_improves_by_a_point_and_all_items_are_needed():
    dataset = study([COMPLETE] * 2, items=("item_1", "item_2", "item_3"))
    dataset.visits[["item_1", "item_2", "item_3"]] = [
        [2, 2, 2],
        [1, 2, 3],
        [np.nan] * 3,
        [2, 2, 2],
        [1, np.nan, 1],
        [0] * 3,
    ]
    patients = planned(dataset)[2]
    assert patients.loc[0, ["improved_1", "improved_2", "improved_3", "response_6"]].tolist() == [1, 0, 0, 1]
    assert "an item is missing" in patients.reason[1]
    assert planned(dataset, models=["total"])[2].reason[1] == ""


def test_the_split_is_stratified_and_follows_the_seed(small_pool):
    patients = planned(small_pool, **POOL)[2]
    by_group = patients.groupby("treatment_group")["held_out"]
    assert list(by_group.groups) == ["SNRI", "SSRI", "placebo"]
    assert (abs(by_group.sum() - 0.2 * by_group.size()) <= 0.5).all()
    assert not patients.held_out.equals(planned(small_pool, seed=2, **POOL)[2].held_out)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"treatment_groups": GROUPS | {"SNRI": ["duloxitine"]}}, "Did you mean 'duloxetine'"),
        ({"outcome_weeks": [42]}, "no patient has a rating near week 42.* seen after baseline at weeks"),
        ({"treatment_groups": {"TCA": ["imipramine"]}}, "arm is in none of treatment_groups"),
        ({"age": "GENDER"}, "needs GENDER as a number"),
    ],
)
def test_data_that_do_not_suit_the_config_are_refused(small_pool, keys, message):
    with pytest.raises(Refusal, match=message):
        planned(small_pool, **keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"early_week": 2, "outcome_weeks": [2, 6]}, "must be later than early_week"),
        ({"demographics": ["Age"]}, "demographics: 'Age' is not a covariate of 'pool'. Did you mean 'AGE'"),
        ({"min_age": 21}, "min_age needs"),
        ({"treatment_groups": {"A": "x", "B": "X"}}, "under both A and B"),
        ({"models": ["item"]}, "models.0: Input should be 'total'"),
    ],
)
def test_faults_in_the_config(keys, message):
    config = {"datasets": {"pool": {"simulate": "antidepressant_trials"}}}
    with pytest.raises(Refusal, match=message):
        load_config(changed(config, {"analyses": {"early": {"method": "early_improvement", "dataset": "pool"} | keys}}))
