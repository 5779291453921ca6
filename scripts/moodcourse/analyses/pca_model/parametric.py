"""The parametric curves as comparators: fitted to the same patients and folds, and judged on the same visits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.analyses.pca_model.tables import PARAMETRIC_ESTIMATES
from moodcourse.arrays import Floats, Integers
from moodcourse.progress import tracked
from moodcourse.trajectory.nonlinear import CURVES, NonlinearFit, NonlinearModel, curve_values, fit_nonlinear

# A logarithm with a larger standard error than this is known only to within a factor of 50.
UNDETERMINED = 2.0
NO_SPREAD = 1e-3


@dataclass(frozen=True, eq=False)
class Comparator:
    """A model is None where its fit did not converge."""

    curve: str
    model: NonlinearModel | None
    fold_models: list[NonlinearModel | None]


def above_minimum(panel: Panel, layout: Layout) -> Panel:
    """A Weibull curve decays to zero, which must then be the bottom of the scale."""
    return Panel(panel.weeks, panel.scores - layout.scale.minimum, panel.arm, panel.n_arms)


def fit_curve(curve: str, panel: Panel) -> NonlinearFit:
    return fit_nonlinear(curve, panel.courses, panel.arm, panel.n_arms)


def fitted_curves(model: NonlinearModel, panel: Panel) -> Floats:
    return curve_values(model.curve, model.individual(panel.courses, panel.arm), panel.weeks)


def held_out(model: NonlinearModel, panel: Panel) -> Floats:
    """Each score as predicted from the patient's other visits."""
    visits = np.arange(len(panel.weeks))
    return np.column_stack([fitted_curves(model, panel.only(visits != visit))[:, visit] for visit in visits])


def fit_comparators(
    curves: Sequence[str], layout: Layout, training: Panel, fold: Integers
) -> tuple[list[Comparator], pd.DataFrame]:
    """The comparators, and the table of their estimates."""
    panel = above_minimum(training, layout)
    comparators = []
    rows = []
    for curve in tracked(curves, "curve"):
        fits = [
            fit_curve(curve, panel),
            *(fit_curve(curve, panel.take(fold != each)) for each in tracked(range(fold.max() + 1), "fold")),
        ]
        model, *fold_models = (fit.model if fit.converged else None for fit in fits)
        comparators.append(Comparator(curve, model, fold_models))
        rows += _estimates(fits[0], layout.arms)
    return comparators, PARAMETRIC_ESTIMATES.frame(rows)


def _estimates(fit: NonlinearFit, arms: Sequence[str]) -> list[tuple[object, ...]]:
    """With no standard errors: they leave out FOCE's bias, so intervals from them cover too rarely."""
    model, curve, rows = fit.model, CURVES[fit.model.curve], []
    for (arm, slot), estimate in np.ndenumerate(model.means):
        error, spread = fit.standard_errors[arm, slot], model.spreads[slot]
        remarks = {
            "did not converge": not fit.converged,
            "not determined by the data": slot not in curve.linear and error > UNDETERMINED,
            "no variance between patients": spread < NO_SPREAD,
        }
        values = (estimate, spread, model.residual_variance, fit.loglik) if fit.converged else (np.nan,) * 4
        note = "; ".join(remark for remark, applies in remarks.items() if applies)
        rows.append((model.curve, arms[arm], curve.terms[slot], *values, fit.converged, note))
    return rows
