"""Write the report's section on principal points."""

from moodcourse.analyses.principal_points.text.section import describe_analysis
from moodcourse.analyses.stage import SECTION, Products, Run, stage
from moodcourse.config.principal_points import PrincipalPointsConfig
from moodcourse.data.dataset import Dataset


@stage(SECTION)
def describe(run: Run[PrincipalPointsConfig, Dataset]) -> Products:
    return {SECTION: describe_analysis(run)}
