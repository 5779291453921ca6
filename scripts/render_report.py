"""Put the sections together as one page."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.datasets import describe_dataset
from moodcourse.reporting.page import render_page
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    datasets = zip(Dataset.load_all(snakemake.input.datasets), map(read_table, snakemake.input.flows), strict=True)
    sections = [*map(read_json, snakemake.input.sections), *(describe_dataset(*each) for each in datasets)]
    Path(snakemake.output[0]).write_text(render_page(sections), "utf-8")
