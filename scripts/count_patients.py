"""Account for every patient and visit of an analysis."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.curves import Population
from moodcourse.analyses.principal_points.flow import analysis_flow
from moodcourse.analyses.principal_points.windows import Window
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    population = Population.from_json(read_json(snakemake.input.population))
    windows = [Window(*window) for window in settings["windows"]]
    write_table(analysis_flow(population, Dataset.load_all(snakemake.input.datasets), windows), snakemake.output[0])
