"""Apply the frozen model to every data set, and check how well it predicts."""

import pandas as pd

from moodcourse.analyses.pca_model import tables
from moodcourse.analyses.pca_model.checks.comparison import comparison_table
from moodcourse.analyses.pca_model.checks.prediction import Assessed, forecast_table, predictive_check, residuals_table
from moodcourse.analyses.pca_model.model import curves, forecasts
from moodcourse.analyses.pca_model.stages.fit import CANDIDATES
from moodcourse.analyses.pca_model.stages.fit_curves import COMPARATORS
from moodcourse.analyses.pca_model.stages.freeze import MODEL
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.flow import FLOW


@stage(
    tables.FORECASTS, tables.CURVES, tables.RESIDUALS, tables.FORECAST, tables.PREDICTIVE_CHECK, tables.COMPARISON, FLOW
)
def validate(run: Run[PcaModelConfig, Dataset]) -> Products:
    frozen = run[MODEL]
    datasets = Assessed.all(frozen, run[CANDIDATES], run.datasets)
    return {
        tables.FORECASTS: pd.concat(forecasts(frozen, data.placed) for data in datasets),
        tables.CURVES: pd.concat(curves(frozen, data.placed) for data in datasets),
        tables.RESIDUALS: pd.concat(map(residuals_table, datasets)),
        tables.FORECAST: pd.concat(map(forecast_table, datasets)),
        tables.PREDICTIVE_CHECK: pd.concat(
            predictive_check(data, run.settings.predictive_draws, run.seed) for data in datasets
        ),
        tables.COMPARISON: comparison_table(datasets, run[COMPARATORS]),
        FLOW: pd.concat(data.placed.flow.assign(simulated=data.placed.simulated) for data in datasets),
    }
