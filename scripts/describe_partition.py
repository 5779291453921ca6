"""Write the report's section on one principal points analysis."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.section import describe_analysis
from moodcourse.data.dataset import Description
from moodcourse.jobs.logs import logged
from moodcourse.reporting.document import by_name
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_tables
from moodcourse.simulation.published import published_figures

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, files = snakemake.params.settings, snakemake.input
    published = {name: published_figures("principal_points", cohort) for name, cohort in settings["cohorts"].items()}
    section = describe_analysis(
        snakemake.wildcards.analysis,
        settings,
        Description.load(files.training[0]),
        {name: figures for name, figures in published.items() if figures},
        read_tables(files.tables),
        by_name(files.figures),
    )
    write_json(section, snakemake.output[0])
