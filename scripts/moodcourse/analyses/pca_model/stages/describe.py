"""Write the report's section on a PCA population model."""

from moodcourse.analyses.pca_model.text.section import describe_analysis
from moodcourse.analyses.stage import SECTION, Products, Run, stage
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset


@stage(SECTION)
def describe(run: Run[PcaModelConfig, Dataset]) -> Products:
    return {SECTION: describe_analysis(run)}
