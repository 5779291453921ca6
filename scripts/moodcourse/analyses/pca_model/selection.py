"""Fit every number of components, and judge each by cross-validation and by Mallows' Cp."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.candidates import Candidates
from moodcourse.analyses.pca_model.components import ComponentModel
from moodcourse.analyses.pca_model.fit import Spectrum
from moodcourse.analyses.pca_model.folds import out_of_fold
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.arrays import Floats, Integers
from moodcourse.evaluation.forecast_error import paired_excess, root_mean_square
from moodcourse.progress import tracked
from moodcourse.trajectory.basis import Unidentified


def fit_candidates(panel: Panel, fold: Integers, max_components: int) -> Candidates:
    """With as many components as visits σ² is not identified, so the candidates stop before that."""
    counts = range(1, min(max_components, len(panel.weeks) - 1) + 1)
    spectrum = Spectrum.estimate(panel)
    models = [spectrum.fit(count) for count in tracked(counts, "model")]
    by_fold = [_fit_fold(panel.take(fold != number), counts) for number in tracked(range(fold.max() + 1), "fold")]
    fold_models = [list(row) for row in zip(*by_fold, strict=True)]
    errors = [
        panel.scores - out_of_fold(panel, fold, row, lambda model, part: model.given(part).held_out().value)
        for row in fold_models
    ]
    table = pd.DataFrame(
        {
            "components": counts,
            "cv_rmse": map(root_mean_square, errors),
            "residual_variance": [model.residual_variance for model in models],
            "reml_loglik": [model.loglik for model in models],
            "converged": [model.converged for model in models],
            "folds": len(by_fold),
            "failed_folds": [row.count(None) for row in fold_models],
        }
    )
    table = table.join(_one_standard_error(table, errors)).join(_mallows(models, panel))
    return Candidates(spectrum.eigenvalues, models, fold, fold_models, table.to_dict("list"))


def noise_variance(panel: Panel) -> float:
    """σ² without a model: how far each deviation from the mean lies off the line through its two neighbours."""
    patient, visit = np.nonzero(panel.seen)
    weeks, deviations = panel.weeks[visit], (panel.scores - panel.means[panel.arm])[panel.seen]
    middle = np.flatnonzero(patient[:-2] == patient[2:]) + 1
    later = (weeks[middle] - weeks[middle - 1]) / (weeks[middle + 1] - weeks[middle - 1])
    off = deviations[middle] - (1 - later) * deviations[middle - 1] - later * deviations[middle + 1]
    return root_mean_square(off / np.sqrt(1 + later**2 + (1 - later) ** 2)) ** 2


def _fit_fold(training: Panel, counts: range) -> list[ComponentModel | None]:
    try:
        spectrum = Spectrum.estimate(training)
    except Unidentified:
        return [None] * len(counts)
    return [model if model.converged else None for model in map(spectrum.fit, counts)]


def _one_standard_error(table: pd.DataFrame, errors: Sequence[Floats]) -> pd.DataFrame:
    eligible = table["converged"] & (table["failed_folds"] == 0)
    least = int(table["cv_rmse"].where(eligible).fillna(np.inf).argmin())
    judged = pd.DataFrame([paired_excess(each, errors[least]) for each in errors], columns=["cv_excess", "cv_se"])
    return judged.assign(
        least_cv=eligible & (judged.index == least), within_one_se=eligible & (judged["cv_excess"] <= judged["cv_se"])
    )


def _mallows(models: list[ComponentModel], panel: Panel) -> pd.DataFrame:
    # Given a candidate's own σ², that candidate's shrinkage is what minimises Cp. So σ² comes from none of them.
    noise = noise_variance(panel) or np.nan
    fits = [model.given(panel) for model in models]
    squares = np.array([np.nansum((panel.scores - fit.curves().value) ** 2) for fit in fits])
    freedom = np.array([fit.degrees_of_freedom() for fit in fits])
    cp = pd.Series(squares / noise - panel.seen.sum() + 2 * freedom)
    least = cp == cp[[model.converged for model in models]].min()
    return pd.DataFrame({"cp": cp, "degrees_of_freedom": freedom, "cp_variance": noise, "least_cp": least})
