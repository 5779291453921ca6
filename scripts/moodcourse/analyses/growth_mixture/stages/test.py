"""Turn the simulated statistics into p-values for the number of classes."""

from moodcourse.analyses.growth_mixture import tables
from moodcourse.analyses.growth_mixture.checks.likelihood_ratio import summarise
from moodcourse.analyses.growth_mixture.stages.simulate import STATISTICS
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset


@stage(tables.LIKELIHOOD_RATIO)
def test(run: Run[GrowthMixtureConfig, Dataset]) -> Products:
    return {tables.LIKELIHOOD_RATIO: summarise(run.gather(STATISTICS))}
