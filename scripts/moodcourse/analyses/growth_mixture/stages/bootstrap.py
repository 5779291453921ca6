"""Find the classes and the latent classes again in one batch of resamples."""

from moodcourse.analyses.growth_mixture.checks.stability import class_groupings
from moodcourse.analyses.growth_mixture.stages.choose import CHOSEN
from moodcourse.analyses.growth_mixture.stages.fit_latent import LATENT_FITS
from moodcourse.analyses.stability.groupings import resample
from moodcourse.analyses.stage import Batches, Products, Run, stage
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset

RESAMPLES = Batches("work/stability", lambda settings: settings.bootstrap.stability)


@stage(RESAMPLES)
def bootstrap(run: Run[GrowthMixtureConfig, Dataset]) -> Products:
    groupings = class_groupings(run[CHOSEN], run[LATENT_FITS], run.training, run.settings, run.seed)
    return {RESAMPLES: resample(groupings, run.replicates(RESAMPLES))}
