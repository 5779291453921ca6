"""Draw the figures of a treatment effect."""

from moodcourse.analyses.stage import Run
from moodcourse.analyses.treatment_effect import tables
from moodcourse.analyses.treatment_effect.figures import forest_figure, means_figure, sensitivity_figure
from moodcourse.config.treatment_effect import TreatmentEffectConfig
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.style import Drawings


def plot(run: Run[TreatmentEffectConfig, Dataset]) -> Drawings:
    score = run.training.description.scale.axis_label
    drawings = {
        "means": lambda: means_figure(run[tables.MEANS], run[tables.CONTRASTS], score),
        "forest": lambda: forest_figure(run[tables.STRATA], run[tables.CONTRASTS]),
    }
    if run.settings.sensitivity:
        drawings["sensitivity"] = lambda: sensitivity_figure(
            run[tables.CONTRASTS], run[tables.SHIFTS], run[tables.TIPPING_POINT]
        )
    return drawings
