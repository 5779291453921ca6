"""Write the report's section on one PCA population model."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.section import describe_analysis
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    section = describe_analysis(
        snakemake.wildcards.analysis,
        "fixed" if snakemake.params.settings["components"] else snakemake.params.settings["selection"],
        {Path(path).stem: read_table(path) for path in snakemake.input.tables},
        {Path(path).stem: path for path in snakemake.input.figures},
    )
    write_json(section, snakemake.output[0])
