"""Apply the frozen model to every data set, and check how well it predicts."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.pca_model.candidates import Candidates
from moodcourse.analyses.pca_model.checks import Assessed, forecast_table, predictive_check, residuals_table
from moodcourse.analyses.pca_model.model import Frozen
from moodcourse.analyses.pca_model.predict import curves, forecasts
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, output = snakemake.params.settings, snakemake.output
    frozen = Frozen.load(snakemake.input.model)
    datasets = Assessed.all(
        frozen, Candidates.load(snakemake.input.candidates), Dataset.load_all(snakemake.input.datasets)
    )
    write_table(pd.concat(forecasts(frozen, data.placed) for data in datasets), output.forecasts)
    write_table(pd.concat(curves(frozen, data.placed) for data in datasets), output.curves)
    write_table(pd.concat(residuals_table(data) for data in datasets), output.residuals)
    write_table(pd.concat(forecast_table(data) for data in datasets), output.forecast)
    checks = (predictive_check(data, settings["predictive_draws"], settings["seed"]) for data in datasets)
    write_table(pd.concat(checks), output.check)
    write_table(pd.concat(data.placed.flow.assign(simulated=data.placed.simulated) for data in datasets), output.flow)
