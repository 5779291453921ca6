"""Run the early improvement analysis in memory, step by step as the workflow does."""

from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome
from moodcourse.analyses.early_improvement.model import EarlyModels
from moodcourse.analyses.early_improvement.patients import prepare_patients
from moodcourse.analyses.early_improvement.performance import judge
from moodcourse.analyses.early_improvement.plan import draw_plan
from moodcourse.analyses.early_improvement.results import fit_tables
from moodcourse.config.early_improvement import EarlyImprovementConfig

GROUPS = {"SSRI": ["paroxetine", "fluoxetine", "escitalopram"], "SNRI": ["duloxetine", "venlafaxine"]}
POOL = {"demographics": ["AGE", "GENDER"], "age": "AGE", "treatment_groups": GROUPS}
PRIMARY = {"outcome_weeks": [6], "outcomes": ["response"]}


def planned(dataset, seed=1, **keys):
    config = EarlyImprovementConfig(method="early_improvement", dataset=dataset.description.name, **keys)
    plan, split = draw_plan(dataset, dict(config) | {"seed": seed, "uses_items": config.uses_items})
    return config, plan, prepare_patients(plan, dataset, split)


def analysed(dataset, seed=1, **keys):
    """The frozen models, the patients, and the tables by name."""
    config, plan, patients = planned(dataset, seed, **keys)
    procedure, training = Procedure(plan, seed, config.folds, config.max_correlation), patients[~patients["held_out"]]
    fitted = [
        each
        for week in plan.outcome_weeks
        for outcome in config.outcomes
        for each in fit_outcome(procedure, training, outcome, week, config.models)
    ]
    models = EarlyModels(plan, tuple(each.fit for each in fitted))
    return models, patients, fit_tables(fitted) | judge(models, {plan.dataset: patients})
