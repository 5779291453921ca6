"""Place the principal points for every k."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.curves import Population
from moodcourse.analyses.principal_points.partition import (
    curves_table,
    explained_variance_table,
    place_points,
    points_table,
    save_partitions,
)
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    population = Population.from_json(read_json(snakemake.input.population))
    partitions = place_points(population, Dataset.load(snakemake.input.training[0]), settings["k"])
    save_partitions(partitions, snakemake.output.partitions)
    write_table(explained_variance_table(partitions), snakemake.output.r2, population.simulated)
    write_table(points_table(partitions), snakemake.output.points, population.simulated)
    write_table(curves_table(partitions), snakemake.output.curves, population.simulated)
