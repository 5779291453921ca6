"""Write the report's section on one growth mixture analysis."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.section import describe_analysis
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_table
from moodcourse.simulation.published import published_figures

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    section = describe_analysis(
        snakemake.wildcards.analysis,
        settings,
        published_figures("growth_mixture", settings["cohorts"].get(settings["dataset"])),
        {Path(path).stem: read_table(path) for path in snakemake.input.tables},
        {Path(path).stem: path for path in snakemake.input.figures},
    )
    write_json(section, snakemake.output[0])
