"""Write the report's section on one data set."""

from typing import TYPE_CHECKING

from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.datasets import describe_dataset
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    section = describe_dataset(Dataset.load(snakemake.input.dataset[0]), read_table(snakemake.input.flow))
    write_json(section, snakemake.output[0])
