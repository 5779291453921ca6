"""Read one survey's file, derive its columns and mark its domain."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.data.survey_reader import harmonise_survey
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    survey, flow = harmonise_survey(snakemake.wildcards.dataset, snakemake.params.settings["dataset"])
    survey.save(Path(snakemake.output.subjects).parent)
    write_table(flow, snakemake.output.flow, survey.description.simulated)
