"""Cluster again without each fold, and judge the groups that the folds are put in."""

from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.checks.crossfit import out_of_fold
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.stages.crossfit import FOLD_LASSOS
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey


@stage(tables.SCREENING_OUT_OF_FOLD, tables.AUC_OUT_OF_FOLD)
def validate(run: Run[SubtypesConfig, Survey]) -> Products:
    sample = training_sample(run.training, Plan.of(run.settings))
    screening, aucs = out_of_fold(sample, run[FOLD_LASSOS], run.settings, run.seed)
    return {tables.SCREENING_OUT_OF_FOLD: screening, tables.AUC_OUT_OF_FOLD: aucs}
