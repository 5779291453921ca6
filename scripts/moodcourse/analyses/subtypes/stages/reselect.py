"""Refit the lassos, at their chosen penalties, on one batch of resamples of PSUs."""

from moodcourse.analyses.stage import Batches, Products, Run, stage
from moodcourse.analyses.subtypes.lassos import resample_lassos
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.stages.fit import LASSOS, TERMS
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

SELECTIONS = Batches("work/selections", lambda settings: settings.bootstrap)


@stage(SELECTIONS)
def reselect(run: Run[SubtypesConfig, Survey]) -> Products:
    sample = training_sample(run.training, Plan.of(run.settings))
    return {SELECTIONS: resample_lassos(sample, run[LASSOS], run[TERMS], run.seed, run.replicates(SELECTIONS))}
