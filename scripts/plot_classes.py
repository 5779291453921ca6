"""Draw one data set's patients by class."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.figures import classes_figure
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table, read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    files = snakemake.input
    save_figure(
        classes_figure(Dataset.load(files.dataset[0]), read_table(files.assignments), read_tables(files.tables)),
        snakemake.output,
    )
