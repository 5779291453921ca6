"""Grow each outcome's ensemble of trees."""

from moodcourse.analyses.stage import Products, Run, Work, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.forest import Forests, trees_table
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

FORESTS = Work("forests", Forests)


@stage(FORESTS, tables.TREES)
def grow(run: Run[SubtypesConfig, Survey]) -> Products:
    plan = Plan.of(run.settings)
    forests = grow_forests(training_sample(run.training, plan), plan, run.settings.trees, run.seed)
    return {FORESTS: forests, tables.TREES: trees_table(forests)}
