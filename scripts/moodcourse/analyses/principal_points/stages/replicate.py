"""Find the partition again without each trial, and combine the resamples."""

from moodcourse.analyses.principal_points.checks.stability import partition_grouping
from moodcourse.analyses.principal_points.stages.bootstrap import RESAMPLES
from moodcourse.analyses.principal_points.stages.place import MODEL
from moodcourse.analyses.stability.groupings import judge_stability
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.tables import STABILITY_TABLES
from moodcourse.config.principal_points import PrincipalPointsConfig
from moodcourse.data.dataset import Dataset


@stage(*STABILITY_TABLES)
def replicate(run: Run[PrincipalPointsConfig, Dataset]) -> Products:
    grouping = partition_grouping(run[MODEL], run.training, run.seed)
    return dict(
        zip(STABILITY_TABLES, judge_stability([grouping], run.gather(RESAMPLES), run.settings.bootstrap), strict=True)
    )
