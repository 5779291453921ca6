"""Partition given the values of covariates."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.given import partition_given
from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    partition = Partition.load(snakemake.input.model)
    curves, assigned = partition_given(partition, Dataset.load(snakemake.input.training[0]), settings["given"])
    write_table(curves, snakemake.output.curves, partition.population.simulated)
    write_table(assigned, snakemake.output.assignments, partition.population.simulated)
