"""The whole analysis in one call, for notebooks and checks. The workflow runs the same steps as separate jobs."""

from dataclasses import replace

import pandas as pd

from moodcourse.analyses.subtypes.crossfit import cluster_and_choose, out_of_fold
from moodcourse.analyses.subtypes.folds import held_out
from moodcourse.analyses.subtypes.forest import TermRules
from moodcourse.analyses.subtypes.lassos import fit_lassos
from moodcourse.analyses.subtypes.model import Subtypes
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Sample, training_sample
from moodcourse.analyses.subtypes.stored import rebuild
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey
from moodcourse.progress import tracked


def plan_of(config: SubtypesConfig) -> Plan:
    return rebuild(Plan, config.plan)


def rules_of(config: SubtypesConfig) -> TermRules:
    return TermRules(config.recurrence, config.interactions, config.counted_symptoms, config.symptom_counts)


def fit_subtypes(survey: Survey, config: SubtypesConfig, seed: int = 1) -> Subtypes:
    model = fit_sample(training_sample(survey, plan_of(config)), config, seed)
    return replace(model, simulated=survey.description.simulated)


def fit_sample(sample: Sample, config: SubtypesConfig, seed: int = 1) -> Subtypes:
    plan = plan_of(config)
    forests = grow_forests(sample, plan, config.trees, seed)
    lassos = fit_lassos(sample, plan, forests, rules_of(config), config.folds, seed)
    clustering = config.model_dump(include={"k", "chosen_k", "starts", "top_percent"})
    return cluster_and_choose(sample, plan, lassos, seed=seed, **clustering)


def cross_fit(sample: Sample, config: SubtypesConfig, seed: int = 1) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The out-of-fold screening table and AUCs."""
    folds = held_out(sample, config.crossfit_folds, seed)
    models = [fit_sample(sample.take(~fold), config, seed) for fold in tracked(folds, "fold")]
    return out_of_fold(sample, folds, models, config.top_percent)
