"""Grow the trees and fit the lassos again without each fold."""

from moodcourse.analyses.stage import Products, Run, Work, stage
from moodcourse.analyses.subtypes.checks.crossfit import lassos_by_fold
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

FOLD_LASSOS = Work("fold_lassos", list[list[Lasso]])


@stage(FOLD_LASSOS)
def crossfit(run: Run[SubtypesConfig, Survey]) -> Products:
    return {FOLD_LASSOS: lassos_by_fold(training_sample(run.training, Plan.of(run.settings)), run.settings, run.seed)}
