"""Find the partition again in one batch of resamples."""

from moodcourse.analyses.principal_points.checks.stability import partition_grouping
from moodcourse.analyses.principal_points.stages.place import MODEL
from moodcourse.analyses.stability.groupings import resample
from moodcourse.analyses.stage import Batches, Products, Run, stage
from moodcourse.config.principal_points import PrincipalPointsConfig
from moodcourse.data.dataset import Dataset

RESAMPLES = Batches("work/stability", lambda settings: settings.bootstrap)


@stage(RESAMPLES)
def bootstrap(run: Run[PrincipalPointsConfig, Dataset]) -> Products:
    return {RESAMPLES: resample([partition_grouping(run[MODEL], run.training, run.seed)], run.replicates(RESAMPLES))}
