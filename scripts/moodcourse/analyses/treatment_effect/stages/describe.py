"""Write the report's section on a treatment effect."""

from moodcourse.analyses.stage import SECTION, Products, Run, stage
from moodcourse.analyses.treatment_effect.text.section import describe_analysis
from moodcourse.config.treatment_effect import TreatmentEffectConfig
from moodcourse.data.dataset import Dataset


@stage(SECTION)
def describe(run: Run[TreatmentEffectConfig, Dataset]) -> Products:
    return {SECTION: describe_analysis(run)}
