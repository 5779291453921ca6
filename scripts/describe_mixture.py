"""Write the report's section on one growth mixture analysis."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.section import describe_analysis
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.document import by_name
from moodcourse.reporting.stored import read_json, write_json
from moodcourse.reporting.tables import read_tables
from moodcourse.simulation.published import published_figures

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, files = snakemake.params.settings, snakemake.input
    section = describe_analysis(
        snakemake.wildcards.analysis,
        settings,
        Dataset.load(files.training[0]),
        read_json(files.model)["fast_week"],
        published_figures("growth_mixture", settings["cohorts"].get(settings["dataset"])),
        read_tables(files.tables),
        by_name(files.figures),
    )
    write_json(section, snakemake.output[0])
