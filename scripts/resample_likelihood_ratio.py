"""Simulate one batch of likelihood-ratio statistics."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import Fit
from moodcourse.analyses.growth_mixture.likelihood_ratio import statistics
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = Sample.learn(Dataset.load(snakemake.input.training[0]), settings["membership"], settings["min_visits"])
    replicates = batch_of(snakemake.wildcards)
    nulls = list(map(Fit.load, snakemake.input.nulls))
    statistics(nulls, settings["family"]["covariance"], sample, settings["seed"], replicates).to_parquet(
        snakemake.output[0]
    )
