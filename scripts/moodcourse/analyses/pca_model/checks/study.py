"""The paper's simulation study: every generator against every model, judged by the true individual curves."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.folds import draw_folds
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.analyses.pca_model.parametric import fit_curve, fitted_curves
from moodcourse.analyses.pca_model.selection import fit_candidates
from moodcourse.arrays import Floats
from moodcourse.errors import Refusal
from moodcourse.evaluation.forecast_error import root_mean_square
from moodcourse.progress import tracked
from moodcourse.seeds import stream
from moodcourse.simulation.parametric_curves import GENERATORS, WEEKS, draw_curves, observe
from moodcourse.trajectory.nonlinear import CURVES

FOLDS = 10


def run_replicates(replicates: Iterable[int], patients: int, seed: int) -> pd.DataFrame:
    """One row per replicate, generator and model. The error is NaN where the fit failed."""
    rows = []
    for replicate in tracked(replicates, "replicate"):
        for generator, truth in GENERATORS.items():
            rng = stream(seed, f"pca_model study {generator}", replicate)
            curves = draw_curves(truth, patients, rng)
            panel = Panel(WEEKS, observe(curves, truth.residual_variance, rng), np.zeros(patients, dtype=np.int64))
            for model, components, fitted in _fits(panel, seed, replicate):
                error = np.nan if fitted is None else root_mean_square(fitted - curves)
                rows.append((replicate, generator, model, patients, components, error))
    return pd.DataFrame(rows, columns=["replicate", "generator", "model", "patients", "components", "rmse"])


def _fits(panel: Panel, seed: int, replicate: int) -> Iterator[tuple[str, float, Floats | None]]:
    candidates = fit_candidates(panel, draw_folds(panel, FOLDS, seed, replicate), len(WEEKS))
    try:
        model = candidates.models[candidates.choose() - 1]
    except Refusal:
        yield "pca", np.nan, None
    else:
        yield "pca", model.components, model.given(panel).curves().value
    for curve in CURVES:
        fit = fit_curve(curve, panel)
        yield curve, np.nan, fitted_curves(fit.model, panel) if fit.converged else None
