"""Write the report's section on subtypes."""

from moodcourse.analyses.stage import SECTION, Products, Run, stage
from moodcourse.analyses.subtypes.text.section import describe_analysis
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey


@stage(SECTION)
def describe(run: Run[SubtypesConfig, Survey]) -> Products:
    return {SECTION: describe_analysis(run)}
