"""Apply a frozen model to patients: those it was trained on and those of another study alike."""

from pathlib import Path

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.layout import Placed
from moodcourse.analyses.pca_model.model import ComponentModel, Estimate, Frozen
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.arrays import Floats
from moodcourse.data.dataset import Dataset
from moodcourse.evaluation.intervals import Z_95


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    frozen = Frozen.load(model)
    return forecasts(frozen, frozen.layout.place(dataset))


def forecasts(frozen: Frozen, placed: Placed) -> pd.DataFrame:
    """One row per patient: their components, and their score at the last week as forecast from the visits before."""
    panel, scale = placed.panel, frozen.layout.scale
    effects = frozen.model.given(panel).effects()
    columns = {"n_visits": panel.seen.sum(axis=1)}
    for number, (value, variance) in enumerate(zip(effects.value.T, effects.variance.T, strict=True), 1):
        columns |= {f"component_{number}": value, f"component_{number}_se": np.sqrt(variance)}
    forecast = _band("forecast", scores_given(frozen.model, panel, len(panel.weeks) - 1))
    return placed.keys.assign(
        **columns,
        endpoint_week=panel.weeks[-1],
        **{name: np.clip(values[:, -1], scale.minimum, scale.maximum) for name, values in forecast.items()},
        observed=panel.scores[:, -1],
        note=np.where(np.isnan(forecast["forecast"][:, -1]), "the model has no mean for this arm and week", ""),
        simulated=placed.simulated,
    )


def curves(frozen: Frozen, placed: Placed) -> pd.DataFrame:
    """One row per patient and week: the posterior curve with its band, and the band for a new score."""
    panel, scale = placed.panel, frozen.layout.scale
    curve = frozen.model.given(panel).curves()
    new = _band("prediction", Estimate(curve.value, curve.variance + frozen.model.residual_variance))
    limits = {name: np.clip(new[name], scale.minimum, scale.maximum) for name in ("prediction_low", "prediction_high")}
    columns = {"score": panel.scores} | _band("fitted", curve) | limits
    return (
        placed.keys.loc[placed.keys.index.repeat(len(panel.weeks))]
        .reset_index(drop=True)
        .assign(week=np.tile(panel.weeks, len(panel)), **{name: values.ravel() for name, values in columns.items()})
        .assign(simulated=placed.simulated)
    )


def scores_given(model: ComponentModel, panel: Panel, visits: int) -> Estimate:
    """A new score at every week, knowing only the first `visits` weeks of the schedule."""
    curve = model.given(panel.only(np.arange(len(panel.weeks)) < visits)).curves()
    return Estimate(curve.value, curve.variance + model.residual_variance)


def _band(name: str, estimate: Estimate) -> dict[str, Floats]:
    reach = Z_95 * np.sqrt(estimate.variance)
    return {name: estimate.value, f"{name}_low": estimate.value - reach, f"{name}_high": estimate.value + reach}
