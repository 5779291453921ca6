"""Write the report's section on the methods of one data set."""

from typing import TYPE_CHECKING

from moodcourse.analyses.comparison.section import describe_comparison
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_json(describe_comparison(snakemake.wildcards.dataset, read_tables(snakemake.input)), snakemake.output[0])
