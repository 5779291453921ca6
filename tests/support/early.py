"""Run the early improvement analysis in memory."""

from moodcourse.analyses.early_improvement.estimator import EarlyImprovement
from moodcourse.analyses.early_improvement.patients import prepare_patients
from moodcourse.analyses.early_improvement.plan import draw_plan
from moodcourse.config.early_improvement import EarlyImprovementConfig

GROUPS = {"SSRI": ["paroxetine", "fluoxetine", "escitalopram"], "SNRI": ["duloxetine", "venlafaxine"]}
POOL = {"demographics": ["AGE", "GENDER"], "age": "AGE", "treatment_groups": GROUPS}
PRIMARY = {"outcome_weeks": [6], "outcomes": ["response"]}


def planned(dataset, seed=1, **keys):
    config = EarlyImprovementConfig(method="early_improvement", dataset=dataset.description.name, **keys)
    plan, split = draw_plan(dataset, config, seed)
    return config, plan, prepare_patients(plan, dataset, split)


def analysed(dataset, seed=1, **keys):
    """The frozen models, the patients, and the tables by name, with patients held out however few they are."""
    fit = EarlyImprovement(seed=seed, validation="split", **keys).fit(dataset)
    return fit.model, planned(dataset, seed, **keys)[2], fit.tables
