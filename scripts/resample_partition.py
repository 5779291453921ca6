"""Find the partition again in one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.analyses.principal_points.stability import partition_grouping
from moodcourse.data.dataset import Dataset
from moodcourse.evaluation.stability import resample
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    data = Dataset.load(snakemake.input.training[0])
    groupings = [partition_grouping(Partition.load(snakemake.input.model), data, settings["seed"])]
    resample(groupings, batch_of(snakemake.wildcards)).to_parquet(snakemake.output[0], index=False)
