"""Write the report's section on early improvement."""

from moodcourse.analyses.early_improvement.stages.prepare import PLAN
from moodcourse.analyses.early_improvement.text.section import describe_analysis
from moodcourse.analyses.stage import SECTION, Products, Run, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset


@stage(SECTION)
def describe(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    return {SECTION: describe_analysis(run, run[PLAN])}
