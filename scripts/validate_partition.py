"""Measure how far each validation study is from the training one."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.curves import Population
from moodcourse.analyses.principal_points.groups import outside_table, shift_table
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    population = Population.from_json(read_json(snakemake.input.population))
    write_table(shift_table(population, Dataset.load_all(snakemake.input.datasets)[1:]), snakemake.output.shift)
    write_table(outside_table([read_frame(path) for path in snakemake.input.classified]), snakemake.output.outside)
