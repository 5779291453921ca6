"""Fit one mixture from many starts."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import Family, Fit, fit_model
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = Sample.learn(Dataset.load(snakemake.input.training[0]), settings["membership"], settings["min_visits"])
    smaller = Fit.load(snakemake.input.smaller[0]) if snakemake.input.smaller else None
    fit_model(sample, Family(**settings["family"]), smaller, settings["starts"], settings["seed"]).save(
        snakemake.output[0]
    )
