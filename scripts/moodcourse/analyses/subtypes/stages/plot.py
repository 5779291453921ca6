"""Draw the figures of subtypes."""

from moodcourse.analyses.stability.figure import stability_figure
from moodcourse.analyses.stage import Run
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.figures import profiles_figure, risks_figure
from moodcourse.analyses.tables import STABILITY, STABILITY_BANDS
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey
from moodcourse.reporting.style import Drawings


def plot(run: Run[SubtypesConfig, Survey]) -> Drawings:
    return {
        "cluster_profiles": lambda: profiles_figure(run[tables.CLUSTERS], run[tables.SOLUTIONS]),
        "relative_risks": lambda: risks_figure(run[tables.SCREENING], run[tables.SCREENING_OUT_OF_FOLD]),
        "stability": lambda: stability_figure(run[STABILITY], run[STABILITY_BANDS], "Percentile of predicted risk"),
    }
