"""Repeat the fit and the partition on one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.analyses.principal_points.stability import resample_partition
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    partition, training = Partition.load(snakemake.input.model), Dataset.load(snakemake.input.training[0])
    replicates = batch_of(snakemake.wildcards)
    resample_partition(partition, training, settings["seed"], replicates).to_parquet(snakemake.output[0], index=False)
