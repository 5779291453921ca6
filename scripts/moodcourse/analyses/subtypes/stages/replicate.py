"""Find the risk groups again without each survey, and combine the folds and the resamples."""

from moodcourse.analyses.stability.groupings import judge_stability
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.checks.stability import groupings
from moodcourse.analyses.subtypes.coefficients import selection_table
from moodcourse.analyses.subtypes.stages.bootstrap import RESAMPLES
from moodcourse.analyses.subtypes.stages.crossfit import FOLD_LASSOS
from moodcourse.analyses.subtypes.stages.fit import TERMS
from moodcourse.analyses.subtypes.stages.freeze import MODEL
from moodcourse.analyses.subtypes.stages.reselect import SELECTIONS
from moodcourse.analyses.tables import STABILITY_TABLES
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey


@stage(tables.SELECTION, *STABILITY_TABLES)
def replicate(run: Run[SubtypesConfig, Survey]) -> Products:
    found = groupings(run[MODEL], run[TERMS], run.training, run.seed)
    stability = judge_stability(found, run.gather(RESAMPLES), run.settings.bootstrap)
    selection = selection_table(run[tables.COEFFICIENTS], run[FOLD_LASSOS], run.gather(SELECTIONS))
    return {tables.SELECTION: selection} | dict(zip(STABILITY_TABLES, stability, strict=True))
