"""Put the sections together as one page."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.jobs.logs import logged
from moodcourse.reporting.page import render_page
from moodcourse.reporting.stored import read_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    Path(snakemake.output[0]).write_text(render_page(list(map(read_json, snakemake.input))), "utf-8")
