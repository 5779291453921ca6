"""Find the classes and the latent classes again in one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import load_fits
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.stability import class_groupings
from moodcourse.data.dataset import Dataset
from moodcourse.evaluation.stability import resample
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    data, latent = Dataset.load(snakemake.input.training[0]), load_fits(snakemake.input.latent)
    groupings = class_groupings(ClassModel.load(snakemake.input.model), latent, data, settings)
    resample(groupings, batch_of(snakemake.wildcards)).to_parquet(snakemake.output[0], index=False)
