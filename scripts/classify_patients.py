"""Classify one data set's patients under every k."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.classify import classify, observed_means
from moodcourse.analyses.principal_points.partition import load_partitions
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    partitions, dataset = (load_partitions(snakemake.input.partitions), Dataset.load(snakemake.input.dataset[0]))
    classified = classify(partitions, dataset)
    classified.to_parquet(snakemake.output.classified, index=False)
    write_table(observed_means(partitions, dataset, classified), snakemake.output.means)
