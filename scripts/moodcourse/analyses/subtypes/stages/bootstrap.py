"""Find the risk groups again in one batch of resamples."""

from moodcourse.analyses.stability.groupings import resample
from moodcourse.analyses.stage import Batches, Products, Run, stage
from moodcourse.analyses.subtypes.checks.stability import groupings
from moodcourse.analyses.subtypes.stages.fit import TERMS
from moodcourse.analyses.subtypes.stages.freeze import MODEL
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

RESAMPLES = Batches("work/stability", lambda settings: settings.bootstrap)


@stage(RESAMPLES)
def bootstrap(run: Run[SubtypesConfig, Survey]) -> Products:
    found = groupings(run[MODEL], run[TERMS], run.training, run.seed)
    return {RESAMPLES: resample(found, run.replicates(RESAMPLES))}
