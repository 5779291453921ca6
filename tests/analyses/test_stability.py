"""Groupings found again in resamples, and without each trial."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from moodcourse.analyses.growth_mixture.checks.stability import mixture_grouping
from moodcourse.analyses.stability.groupings import judge_stability, resample
from moodcourse.analyses.subtypes.checks.stability import subtype_grouping
from moodcourse.analyses.subtypes.forest import candidate_terms
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.simulation.survey_analysis import simulated_survey
from support.classes import fitted, three_classes, trial, with_trials
from support.surveys import fit_subtypes


def grouping_of(model, sample):
    return mixture_grouping("classes", model.classes, model.labels, sample, 1)


def judged(grouping, resamples):
    return judge_stability([grouping], [resample([grouping], range(resamples))], resamples)


def test_true_classes_stay_and_cuts_through_a_normal_population_do_not():
    summary, bands, replication = judged(grouping_of(*three_classes()[1:]), 10)
    assert (summary["jaccard"] > 0.85).all()
    assert bands["score"].between(bands["low"], bands["high"]).mean() > 0.8
    assert replication.empty
    assert judged(grouping_of(*fitted(trial("normal", patients=600), 3)), 10).summary["jaccard"].min() < 0.6


def test_the_trial_that_alone_has_a_class_does_not_replicate():
    dataset = trial("two_trials", patients=600)
    names = np.where(dataset.subjects["trial"] == "B", "apart", np.resize(["first", "second"], 600))
    found = judged(grouping_of(*fitted(with_trials(dataset, names), 2, membership=[])), 0)
    largest = found.replication.sort_values("n").groupby("trial").last()
    assert largest.loc["apart", "curve_distance"] > 5
    assert (largest.loc[["first", "second"], "curve_distance"] < 1).all()
    assert found.summary.empty


def test_shares_that_depend_on_the_trial_survive_its_absence():
    dataset = with_trials(trial(patients=600), np.repeat(["a", "b", "rare"], [300, 298, 2]))
    found = judged(grouping_of(*fitted(dataset, 2, membership=["arm", "trial"])), 8)
    assert (found.summary["failed"] == 0).all()
    assert found.replication["curve_distance"].notna().all()


def test_a_failed_refit_is_counted_and_explained():
    dataset = with_trials(trial(patients=200), np.repeat(["a", "b"], [195, 5]))
    grouping = grouping_of(*fitted(dataset, 2))
    assert set(judged(grouping, 0).replication.query("trial == 'a'")["note"]) == {
        "not estimable: 5 patients are too few"
    }
    summary = judged(replace(grouping, refit=lambda *_: "no"), 3).summary
    assert summary["failed"].tolist() == [3, 3]
    assert summary["agreement"].isna().all()


def test_subtypes_come_back_from_their_own_respondents_and_move_in_resamples():
    survey = simulated_survey(respondents=3000, ratios={"panic": (1.8,) * 4, "suicidality": (1.6,) * 4})
    config = SubtypesConfig(
        method="subtypes",
        dataset="survey",
        predictors=["panic", "suicidality", "anxiety"],
        cut_points={"onset_age": [19, 34]},
        outcomes={"persistence": {"count": "episode_years", "exposure": "years"}, "disability": {"binary": "disabled"}},
        trees={"number": 2},
        k=[3],
    )
    plan = Plan.of(config)
    forests = grow_forests(training_sample(survey, plan), plan, config.trees, 1)
    grouping = subtype_grouping(fit_subtypes(survey, config), candidate_terms(plan, forests, config), survey, 1)
    again = grouping.refit(np.ones(len(grouping.trials)), "")
    assert np.mean(again.groups == grouping.original.groups) == pytest.approx(1, abs=0.01)
    summary, bands, _ = judged(grouping, 5)
    assert summary["agreement"].between(0.4, 1, inclusive="neither").all()
    assert pd.unique(bands["outcome"]).tolist() == ["persistence", "disability"]
