"""Describe each survey's sample, predictors and outcomes, and account for every respondent."""

from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.description import describe_samples, predictors_table
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey
from moodcourse.reporting.flow import FLOW


@stage(tables.PREDICTORS, tables.SAMPLE, tables.OUTCOMES, FLOW)
def count(run: Run[SubtypesConfig, Survey]) -> Products:
    plan = Plan.of(run.settings)
    predictors = predictors_table(training_sample(run.training, plan), plan)
    described = describe_samples(run.datasets, plan, run.settings.describe_by)
    return {tables.PREDICTORS: predictors} | {
        table: described[table.name] for table in (tables.SAMPLE, tables.OUTCOMES, FLOW)
    }
