"""Write the report's section on one survey."""

from typing import TYPE_CHECKING

from moodcourse.data.survey import Survey
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.surveys import describe_survey
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    section = describe_survey(Survey.load(snakemake.input.survey[0]), read_table(snakemake.input.flow))
    write_json(section, snakemake.output[0])
