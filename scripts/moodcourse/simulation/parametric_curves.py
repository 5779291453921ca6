"""Simulated trials whose patients follow parametric curves.

The PCA paper's own parameter values are not available. These give courses typical of HAMD-17 over eight weeks.
"""

import numpy as np
import pandas as pd

from moodcourse.arrays import Flags, Floats
from moodcourse.seeds import stream
from moodcourse.trajectory.nonlinear import NonlinearModel, curve_values

WEEKS = np.array([0.0, 1, 2, 3, 4, 5, 6, 8])
DROPOUT = 0.2
GENERATORS = {
    model.curve: model
    for model in (
        NonlinearModel("weibull", np.array([[24, np.log(7), np.log(0.9)]]), np.array([3, 0.5, 0.3]), 4.0),
        NonlinearModel(
            "inverse_bateman", np.array([[24, 18, np.log(0.06), np.log(0.4)]]), np.array([3, 4, 0.5, 0.4]), 4.0
        ),
        NonlinearModel(
            "weibull_linear", np.array([[24, np.log(3.5), np.log(1.1), 0.9]]), np.array([3, 0.4, 0.3, 0.4]), 4.0
        ),
    )
}
# For comparisons with nlme, which cannot follow the flat ridge of the inverse Bateman generator's likelihood.
FAST_ONSET = NonlinearModel("inverse_bateman", np.array([[24, 18, np.log(0.1), 0]]), np.array([3, 3, 0.3, 0.3]), 4.0)
COHORT, ENROLLED = "phase_two_trial", 300
# In the cohort, the drug shortens the time constant and lessens the rebound.
DRUG_EFFECT = np.array([0, -0.2, 0, -0.15])


def draw_curves(truth: NonlinearModel, patients: int, rng: np.random.Generator, shift: Floats | float = 0) -> Floats:
    parameters = truth.means + shift + truth.spreads * rng.standard_normal((patients, len(truth.spreads)))
    return curve_values(truth.curve, parameters, WEEKS)


def observe(curves: Floats, residual_variance: float, rng: np.random.Generator) -> Floats:
    """Scores with noise, and NaN after drop-out."""
    scores = curves + rng.normal(0, np.sqrt(residual_variance), curves.shape)
    return np.where(_attendance(scores, rng), scores, np.nan)


def simulate_trial(name: str, seed: int, patients: int | None = None) -> dict[str, pd.DataFrame]:
    """Placebo against one drug, on Weibull-plus-linear curves, in whole points of the scale."""
    rng = stream(seed, name)
    n = patients or ENROLLED
    truth = GENERATORS["weibull_linear"]
    treated = rng.permutation(n) % 2 == 1
    curves = draw_curves(truth, n, rng, np.outer(treated, DRUG_EFFECT))
    scores = np.clip(np.round(observe(curves, truth.residual_variance, rng)), 0, 52)
    patient, visit = np.nonzero(~np.isnan(scores))
    visits = {
        "PATIENT": np.array([f"SIM-P{number:04d}" for number in range(1, n + 1)])[patient],
        "ARM": np.where(treated, "Drug", "Placebo")[patient],
        "WEEK": WEEKS[visit].astype(int),
        "HAMD": scores[patient, visit].astype(int),
    }
    return {"visits": pd.DataFrame(visits)}


def _attendance(scores: Floats, rng: np.random.Generator) -> Flags:
    """A higher last score makes leaving likelier, so visits are missing at random."""
    last = scores[:, :-1]
    risk = np.exp(0.5 * (last - last.mean(axis=0)) / last.std(axis=0))
    leaves = rng.random(last.shape) < risk / risk.mean(axis=0) * (1 - (1 - DROPOUT) ** (1 / last.shape[1]))
    return np.column_stack([np.ones(len(scores), dtype=bool), leaves.cumsum(axis=1) == 0])
