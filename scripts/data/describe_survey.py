"""Write the report's section on one survey."""

from moodcourse.data.survey import Survey
from moodcourse.jobs.job import job
from moodcourse.reporting.flow import FLOW
from moodcourse.reporting.surveys import describe_survey
from moodcourse.storage import write_json

with job(snakemake):
    write_json(
        describe_survey(Survey.load(snakemake.input.survey[0]), FLOW.read(snakemake.input.flow)), snakemake.output[0]
    )
