"""Estimate the components again on resamples of patients, and pool the simulation study."""

import pandas as pd

from moodcourse.analyses.pca_model import tables
from moodcourse.analyses.pca_model.checks.stability import resample_components
from moodcourse.analyses.pca_model.checks.study_summary import summarise_study
from moodcourse.analyses.pca_model.stages.freeze import MODEL
from moodcourse.analyses.pca_model.stages.simulate import REPLICATES
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset


@stage(tables.STABILITY, tables.LOADING_BANDS, tables.SIMULATION_STUDY)
def replicate(run: Run[PcaModelConfig, Dataset]) -> Products:
    frozen = run[MODEL]
    made = {table: table.frame() for table in (tables.STABILITY, tables.LOADING_BANDS, tables.SIMULATION_STUDY)}
    if run.settings.bootstrap:
        panel = frozen.layout.place(run.training).panel
        found = resample_components(frozen.model, panel, run.settings.bootstrap, run.seed)
        made[tables.STABILITY], made[tables.LOADING_BANDS] = found
    if batches := run.gather(REPLICATES):
        made[tables.SIMULATION_STUDY] = summarise_study(pd.concat(batches)).assign(simulated=True)
    return made
