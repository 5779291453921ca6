"""Fit every growth mixture from many starts."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import save_fits
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.analyses.growth_mixture.search import fit_mixtures
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = Sample.learn(Dataset.load(snakemake.input.training[0]), **settings["sample"])
    config = GrowthMixtureConfig(method="growth_mixture", dataset=sample.about.name, **settings["search"])
    save_fits(fit_mixtures(sample, config, settings["seed"]), snakemake.output[0])
