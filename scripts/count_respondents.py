"""Describe each survey's sample and outcomes, and account for every respondent."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.description import describe_samples
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.stored import load
from moodcourse.data.survey import Survey
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    surveys, plan = Survey.load_all(snakemake.input.surveys), load(Plan, snakemake.input.plan)
    for name, table in describe_samples(surveys, plan, snakemake.params.settings["describe_by"]).items():
        write_table(table, snakemake.output[name])
