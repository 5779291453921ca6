"""Test the classes against a continuum, and place the principal points of the mixture."""

from moodcourse.analyses.growth_mixture import tables
from moodcourse.analyses.growth_mixture.checks.continuum import look_for_valleys
from moodcourse.analyses.growth_mixture.checks.points import mixture_points
from moodcourse.analyses.growth_mixture.stages.choose import CHOSEN
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.tables import POINT_CURVES
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset

_TABLES = (
    tables.CONTINUUM,
    tables.CONTINUUM_PAIRS,
    tables.CONTINUUM_HISTOGRAM,
    tables.POINTS,
    POINT_CURVES,
    tables.POINT_ASSIGNMENTS,
)


@stage(*_TABLES)
def check(run: Run[GrowthMixtureConfig, Dataset]) -> Products:
    model = run[CHOSEN]
    sample = model.sample(run.training)
    found = [*look_for_valleys(model, sample, run.seed), *mixture_points(model, sample, run.settings.principal_points)]
    return dict(zip(_TABLES, found, strict=True))
