"""Write the report's section on one principal points analysis."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.section import describe_analysis
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_table
from moodcourse.simulation.published import published_figures

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    published = {name: published_figures("principal_points", cohort) for name, cohort in settings["cohorts"].items()}
    section = describe_analysis(
        snakemake.wildcards.analysis,
        settings["all_datasets"],
        settings["chosen_k"] is not None,
        {name: figures for name, figures in published.items() if figures},
        {Path(path).stem: read_table(path) for path in snakemake.input.tables},
        {Path(path).stem: path for path in snakemake.input.figures},
    )
    write_json(section, snakemake.output[0])
