import numpy as np
import pytest

from moodcourse.analyses.subtypes.forest import candidate_terms, recurrences, recurring
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Outcome
from moodcourse.analyses.subtypes.terms import Condition, conjunction, informative, label
from moodcourse.analyses.subtypes.trees import Growth, grow, grow_forests, pruning_sequence, splits_of
from moodcourse.config.subtypes import TreesConfig
from moodcourse.simulation.survey_analysis import THREE_WAY, THREE_WAY_RATIOS, analysis, simulated_survey
from support.data import r_answers
from support.surveys import nhanes, reference_survey, sample_for, small_analysis

R = r_answers("survey")


def growth_of(sample, outcome, names):
    sample = sample.observed_on(outcome)
    columns = np.column_stack([sample.answers[name] for name in names])
    return Growth.of(columns, sample.outcomes[outcome], sample.design.weight)


def first_splits(sample, outcome, names):
    growth = growth_of(sample, outcome, names)
    row = np.arange(1, len(growth.events) + 1)
    return [names[grow(growth, row % step != 0, TreesConfig()).tree_.feature[0]] for step in range(2, 12)]


@pytest.mark.parametrize("outcome", ["binary", "rate", "time"])
def test_first_splits_agree_with_rpart(outcome):
    assert (
        first_splits(sample_for(reference_survey(), small_analysis()), outcome, "abcdef") == R["first_splits"][outcome]
    )


def test_first_splits_in_nhanes_agree_with_rpart(real_data):
    survey, config = nhanes(real_data)
    for outcome in config.outcomes:
        ours = first_splits(sample_for(survey, config), outcome, config.symptoms)
        assert ours == r_answers("nhanes")[outcome]["first_splits"]


def test_the_subtrees_and_their_deviances_agree_with_rpart():
    growth = growth_of(sample_for(reference_survey(), small_analysis()), "rate", "abcdef")
    model = grow(growth, np.ones(len(growth.events), dtype=bool), TreesConfig())
    members = model.decision_path(growth.columns).toarray().T
    misfit = growth.misfit(members @ growth.events, members @ growth.exposure)
    root = misfit[0] - growth.misfit(growth.events, growth.exposure).sum()
    subtrees = list(pruning_sequence(splits_of(model), misfit, 0.01 * root))[::-1]
    left = [1 - sum(misfit[node] - misfit[list(two)].sum() for node, two in each.items()) / root for each in subtrees]
    assert [len(each) for each in subtrees] == R["subtree_splits"]
    assert left == pytest.approx(R["subtree_error"], rel=1e-8)


def test_a_split_may_leave_one_side_without_events():
    exposed, noise = np.arange(200) % 2 == 0, np.arange(200) % 3 == 0
    outcome = Outcome("rate", 1.0 * (np.arange(200) % 4 == 0), np.ones(200))
    growth = Growth.of(np.column_stack([noise, exposed]), outcome, np.ones(200))
    assert grow(growth, np.ones(200, dtype=bool), TreesConfig()).tree_.feature[0] == 1


def test_the_trees_find_a_strong_three_way_interaction():
    config = analysis(trees={"number": 20})
    forests = grow_forests(
        sample_for(simulated_survey(ratios=THREE_WAY_RATIOS), config), Plan.of(config), config.trees, 1
    )
    assert label(next(term for term in recurrences(forests) if len(term) == 3)) == THREE_WAY
    origins = {label(each.conditions): each.origin for each in candidate_terms(Plan.of(config), forests, analysis())}
    assert origins[THREE_WAY] == "trees"
    assert {"onset_age <= 19 and panic", "onset_age <= 19 and suicidality", "panic and suicidality"} <= set(origins)


def test_pruning_on_those_left_out_removes_most_splits_of_noise():
    config = analysis(trees={"number": 30, "cp": 0}, outcomes={"disability": {"binary": "disabled"}})
    forests = grow_forests(sample_for(simulated_survey(2, 3000, {}), config), Plan.of(config), config.trees, 1)
    assert forests["disability"].count(()) > 15


def test_a_conjunction_recurs_in_enough_trees_and_never_in_one():
    pair = (Condition("a"), Condition("b"))
    for having, trees, expected in [(1, 5, []), (2, 5, [pair]), (9, 100, []), (10, 100, [pair])]:
        assert recurring({"ill": [(pair,)] * having + [()] * (trees - having)}, 0.1) == expected


def test_a_conjunction_keeps_the_tightest_limits():
    limits = [
        Condition("age", "<=", 30),
        Condition("age", ">", 12),
        Condition("age", "<", 30),
        Condition("age", ">", 15),
    ]
    assert label(conjunction([Condition("panic").opposite, *limits])) == "age < 30 and age > 15 and not panic"


def test_forced_terms_come_with_their_parts_and_counts():
    config = small_analysis(
        predictors=["a", "b"],
        cut_points={"years": [5]},
        interactions=[["years > 5", "a", "not b"]],
        symptoms=["a", "b"],
        symptom_counts=None,
    )
    terms = candidate_terms(Plan.of(config), {}, config)
    assert [label(each.conditions) for each in terms] == [
        *("a", "b", "years <= 5", "years > 5 and a", "years > 5 and not b", "a and not b"),
        *("years > 5 and a and not b", "symptom count >= 1", "symptom count >= 2"),
    ]


def test_constant_repeated_and_opposite_columns_are_uninformative():
    assert informative(np.array([[1, 1, 1], [1, 0, 1], [1, 0, 1], [0, 1, 0], [0, 0, 1]], dtype=bool).T) == [1, 4]
