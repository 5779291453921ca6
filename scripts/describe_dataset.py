"""The data check: one data set's tables, figure and section of the report."""

from typing import TYPE_CHECKING

from moodcourse.data.dataset import Dataset
from moodcourse.data.overview import overview
from moodcourse.jobs.logs import logged
from moodcourse.reporting.dataset_figure import check_exhibit, check_figure
from moodcourse.reporting.datasets import describe_dataset
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    dataset, output = Dataset.load(snakemake.input.dataset[0]), snakemake.output
    tables = overview(dataset)
    write_table(tables.arms, output.arms, dataset.description.simulated)
    write_table(tables.visits, output.visits, dataset.description.simulated)
    write_table(tables.late_visits, output.late_visits, dataset.description.simulated)
    save_figure(check_figure(dataset, tables), output.figure)
    figure = check_exhibit(tables, output.figure[0])
    write_json(describe_dataset(dataset, read_table(snakemake.input.flow), tables, figure), output.section)
