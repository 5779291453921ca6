"""Simulated scores with a known number of principal components."""

import numpy as np

from moodcourse.arrays import Floats
from moodcourse.simulation.parametric_curves import WEEKS, observe

# A level, a slope and a bend, each well clear of the noise.
LOADINGS = np.linalg.qr(np.vander(WEEKS, 3, increasing=True))[0]
VARIANCES = np.array([120.0, 40.0, 16.0])
RESIDUAL_VARIANCE = 6.0
MEAN = 10 + 14 * np.exp(-WEEKS / 3)


def draw_scores(components: int, patients: int, rng: np.random.Generator) -> Floats:
    """Patients by visits, with NaN after drop-out."""
    effects = rng.standard_normal((patients, components)) * np.sqrt(VARIANCES[:components])
    return observe(MEAN + effects @ LOADINGS[:, :components].T, RESIDUAL_VARIANCE, rng)
