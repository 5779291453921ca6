"""Folds of patients, and errors compared patient by patient."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.arrays import Floats, Integers
from moodcourse.seeds import stream

Model = TypeVar("Model")


def draw_folds(panel: Panel, folds: int, seed: int, index: int = 0) -> Integers:
    """Each patient's fold. Patients are dealt out by number of visits, so that every fold has late visits."""
    luck = stream(seed, "pca_model folds", index).random(len(panel))
    return np.argsort(np.lexsort((luck, panel.seen.sum(axis=1)))) % min(folds, len(panel))


def out_of_fold(
    panel: Panel, fold: Integers, models: Sequence[Model | None], apply: Callable[[Model, Panel], Floats]
) -> Floats:
    """Apply to each fold the model fitted without it. Results are NaN where that fit failed."""
    results = np.full(panel.scores.shape, np.nan)
    for number, model in enumerate(models):
        if model is not None:
            results[fold == number] = apply(model, panel.take(fold == number))
    return results


def root_mean_square(errors: Floats) -> float:
    known = errors[~np.isnan(errors)]
    return float(np.sqrt(np.mean(known**2))) if known.size else np.nan


def paired_excess(errors: Floats, reference: Floats) -> tuple[float, float]:
    """How far the RMSE exceeds the reference's on the visits that both predict, and the standard error of that."""
    both = ~np.isnan(errors + reference)
    visits = both.sum(axis=1)
    if np.count_nonzero(visits) < 2:
        return np.nan, np.nan
    excess = np.where(both, errors**2 - reference**2, 0).sum(axis=1)[visits > 0]
    # A difference of mean squares over the sum of their roots is the difference of the roots.
    scale = visits.sum() * (root_mean_square(errors[both]) + root_mean_square(reference[both])) or 1.0
    return float(excess.sum() / scale), float(np.sqrt(len(excess)) * excess.std(ddof=1) / scale)
