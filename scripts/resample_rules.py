"""Search for the cut-offs again in one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.prediction import resample_rules
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    replicates = batch_of(snakemake.wildcards)
    resample_rules(model, sample, settings["seed"], replicates).to_parquet(snakemake.output[0])
