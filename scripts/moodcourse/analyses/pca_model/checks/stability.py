"""How far the components move when patients are resampled."""

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.components import ComponentModel
from moodcourse.analyses.pca_model.fit import Spectrum
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.evaluation.resampling import bootstrap_sample
from moodcourse.progress import tracked
from moodcourse.trajectory.basis import Unidentified


def resample_components(
    model: ComponentModel, training: Panel, resamples: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The congruence of each component with the resamples' of the same rank, and bands for its loadings."""
    found = []
    for replicate in tracked(range(resamples), "resample"):
        try:
            spectrum = Spectrum.estimate(training.take(bootstrap_sample(len(training), seed, "pca_model", replicate)))
        except Unidentified:
            continue
        if spectrum.converged:
            found.append(spectrum.eigenvectors[:, : model.components])
    loadings = np.array(found or [np.full(model.loadings.shape, np.nan)])
    cosines = (loadings * model.loadings).sum(axis=1)
    numbers = np.arange(model.components) + 1
    summary = {
        "component": numbers,
        "congruence": np.median(np.abs(cosines), axis=0),
        "congruence_p5": np.percentile(np.abs(cosines), 5, axis=0),
        "resamples": resamples,
        "failed": resamples - len(found),
        "note": "" if found else "every resample failed",
    }
    low, high = np.percentile(loadings * np.where(cosines < 0, -1, 1)[:, None], [2.5, 97.5], axis=0)
    bands = {
        "component": np.repeat(numbers, len(training.weeks)),
        "week": np.tile(training.weeks, model.components),
        "loading_low": low.T.ravel(),
        "loading_high": high.T.ravel(),
    }
    return pd.DataFrame(summary), pd.DataFrame(bands)
