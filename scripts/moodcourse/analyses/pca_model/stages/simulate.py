"""Run one batch of replicates of the paper's simulation study."""

from moodcourse.analyses.pca_model.checks.study import run_replicates
from moodcourse.analyses.stage import Batches, Products, Run, stage
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset

REPLICATES = Batches("work/study", lambda settings: settings.study_replicates)


@stage(REPLICATES)
def simulate(run: Run[PcaModelConfig, Dataset]) -> Products:
    return {REPLICATES: run_replicates(run.replicates(REPLICATES), run.settings.study_patients, run.seed)}
