"""Read one survey's file, derive its columns and mark its domain."""

from pathlib import Path

from moodcourse.data.readers.survey import harmonise_survey
from moodcourse.jobs.job import job
from moodcourse.reporting.flow import FLOW

with job(snakemake) as settings:
    survey, flow = harmonise_survey(snakemake.wildcards.dataset, settings["dataset"])
    survey.save(Path(snakemake.output.subjects).parent)
    FLOW.write(flow, snakemake.output.flow, survey.description.simulated)
