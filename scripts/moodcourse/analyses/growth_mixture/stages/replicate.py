"""Find the classes and the latent classes again without each trial, and combine the resamples."""

from moodcourse.analyses.growth_mixture.checks.stability import class_groupings
from moodcourse.analyses.growth_mixture.stages.bootstrap import RESAMPLES
from moodcourse.analyses.growth_mixture.stages.choose import CHOSEN
from moodcourse.analyses.growth_mixture.stages.fit_latent import LATENT_FITS
from moodcourse.analyses.stability.groupings import judge_stability
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.tables import STABILITY_TABLES
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset


@stage(*STABILITY_TABLES)
def replicate(run: Run[GrowthMixtureConfig, Dataset]) -> Products:
    groupings = class_groupings(run[CHOSEN], run[LATENT_FITS], run.training, run.settings, run.seed)
    found = judge_stability(groupings, run.gather(RESAMPLES), run.settings.bootstrap.stability)
    return dict(zip(STABILITY_TABLES, found, strict=True))
