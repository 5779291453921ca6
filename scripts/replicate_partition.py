"""Find the partition again without each trial, and combine the resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.analyses.principal_points.stability import partition_grouping
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.evaluation.stability import judge
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    data = Dataset.load(snakemake.input.training[0])
    groupings = [partition_grouping(Partition.load(snakemake.input.model), data, settings["seed"])]
    tables = judge(groupings, map(read_frame, snakemake.input.batches), settings["resamples"])
    for table, path in zip(tables, snakemake.output, strict=True):
        write_table(table, path, data.description.simulated)
