"""Simulate one batch of likelihood-ratio statistics."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import load_fits, require_fit
from moodcourse.analyses.growth_mixture.likelihood_ratio import null_models, statistics
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = Sample.learn(Dataset.load(snakemake.input.training[0]), **settings["sample"])
    fits = load_fits(snakemake.input.fits)
    chosen = require_fit(fits, settings["classes"], settings["min_class_share"], settings["chosen_classes"])
    statistics(null_models(fits, chosen), sample, settings["seed"], batch_of(snakemake.wildcards)).to_parquet(
        snakemake.output[0]
    )
