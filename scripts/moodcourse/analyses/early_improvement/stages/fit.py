"""Fit every model of every outcome to the training patients, and freeze them."""

from moodcourse.analyses.early_improvement import tables
from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome
from moodcourse.analyses.early_improvement.model import FittedEarlyImprovement
from moodcourse.analyses.early_improvement.results import fit_tables
from moodcourse.analyses.early_improvement.stages.prepare import PATIENTS, PLAN
from moodcourse.analyses.stage import ModelFile, Products, Run, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset
from moodcourse.progress import tracked

MODEL = ModelFile(FittedEarlyImprovement)


@stage(MODEL, tables.MODELS, tables.COEFFICIENTS, tables.CROSS_VALIDATION)
def fit(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    plan = run[PLAN]
    training = run[PATIENTS].query("not held_out")
    procedure = Procedure.of(plan, run.settings, run.seed)
    fitted = [
        each
        for week in tracked(plan.outcome_weeks, "week")
        for outcome in run.settings.outcomes
        for each in fit_outcome(procedure, training, outcome, week, run.settings.models)
    ]
    return {**fit_tables(fitted), MODEL: FittedEarlyImprovement(plan, tuple(each.fit for each in fitted))}
