"""Write the report's section on one PCA population model."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.section import describe_analysis
from moodcourse.data.dataset import Description
from moodcourse.jobs.logs import logged
from moodcourse.reporting.document import by_name
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, files = snakemake.params.settings, snakemake.input
    section = describe_analysis(
        snakemake.wildcards.analysis,
        settings,
        Description.load(files.training[0]),
        read_tables(files.tables),
        by_name(files.figures),
    )
    write_json(section, snakemake.output[0])
