"""Check the predictors and outcomes against the training survey, and store which they are."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.description import predictors_table
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.stored import rebuild, save
from moodcourse.data.survey import Survey
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    survey, plan = Survey.load(snakemake.input.training[0]), rebuild(Plan, snakemake.params.settings["plan"])
    table = predictors_table(training_sample(survey, plan), plan)
    write_table(table, snakemake.output.predictors, survey.description.simulated)
    save(plan, snakemake.output.plan)
