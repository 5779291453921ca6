"""Store the chosen partition as the frozen model."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.partition import choose_partition, load_partitions
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    choose_partition(load_partitions(snakemake.input[0]), settings["chosen_k"]).save(snakemake.output[0])
