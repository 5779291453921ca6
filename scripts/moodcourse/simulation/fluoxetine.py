"""Two simulated fluoxetine studies: 12 weeks of open treatment, then randomised discontinuation.

The curves come from one normal population, and the drug lowers the hazard of relapse by the same factor
for everyone. There are thus no true classes and no true interaction of arm with group.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from moodcourse.arrays import Flags, Floats, Integers
from moodcourse.seeds import stream

WEEKS = np.array([0, 1, 2, 3, 4, 6, 8, 10, 11, 12])
# A patient's cubic is set by its values at these weeks.
NODES = np.array([0, 4, 8, 12])
NODE_SD = np.array([2.9, 4.9, 5.4, 6.2])
NODE_CORRELATION = np.array([[1, 0.4, 0.25, 0.2], [0.4, 1, 0.66, 0.3], [0.25, 0.66, 1, 0.7], [0.2, 0.3, 0.7, 1]])
ATYPICAL_SHARE = 0.35
ATYPICAL_EFFECT = np.array([0.3, 1.6, 1.5, 1.2])
RESIDUAL_SD = 2.7
FOLLOW_UP_DAYS = 364
PLACEBO_HAZARD_RATIO = 2.1


@dataclass(frozen=True)
class Study:
    enrolled: int
    node_means: tuple[float, ...]
    early_dropout: float
    """Chance of leaving before each of weeks 1 and 2, at an average last score."""
    later_dropout: float
    consent: float
    switch_days: tuple[float, ...]
    """One for each discontinuation arm; infinite for the arm that stays on drug."""
    weekly_relapse: float
    """Hazard on drug, for a patient who ends the open phase at an average score."""
    weekly_withdrawal: float


STUDIES = {
    "fluoxetine_study_a": Study(839, (21.5, 12.0, 8.8, 7.5), 0.016, 0.028, 0.93, (0, 98, 182, np.inf), 0.023, 0.022),
    "fluoxetine_study_b": Study(627, (21.0, 12.6, 9.2, 7.2), 0.064, 0.024, 0.95, (0, np.inf), 0.017, 0.012),
}


def simulate_study(name: str, seed: int, patients: int | None = None) -> dict[str, pd.DataFrame]:
    """The visits, subjects and relapse tables, laid out as config/layouts describes them."""
    study = STUDIES[name]
    rng = stream(seed, name)
    n = patients or study.enrolled
    ids = np.array([f"SIM-{name[-1].upper()}{number:04d}" for number in range(1, n + 1)])
    atypical = rng.random(n) < ATYPICAL_SHARE
    deviations = rng.standard_normal((n, len(NODES))) @ np.linalg.cholesky(NODE_CORRELATION).T * NODE_SD
    at_nodes = study.node_means + deviations + np.outer(atypical - ATYPICAL_SHARE, ATYPICAL_EFFECT)
    curves = at_nodes @ (np.vander(WEEKS, 4) @ np.linalg.inv(np.vander(NODES, 4))).T
    scores = np.clip(np.round(curves + rng.normal(0, RESIDUAL_SD, curves.shape)), 0, 52)
    seen = _attendance(scores, study, rng)
    cgi = _global_improvement(curves, rng)
    responded = (seen & (cgi <= 2))[:, -2:].all(axis=1)
    randomised = responded & (rng.random(n) < study.consent)

    patient, visit = np.nonzero(seen)
    visits = {"PATIENT": ids[patient], "WEEK": WEEKS[visit], "HAMD": scores[seen].astype(int), "CGI": cgi[seen]}
    subjects = {
        "PATIENT": ids,
        "AGE": np.clip(np.round(rng.normal(39, 11, n)), 18, 65).astype(int),
        "SEX": np.where(rng.random(n) < 0.62, "F", "M"),
        "ATYPICAL": np.where(atypical, "yes", "no"),
    }
    relapse = _discontinuation(curves[randomised, -1], study, rng).assign(PATIENT=ids[randomised])
    return {"visits": pd.DataFrame(visits), "subjects": pd.DataFrame(subjects), "relapse": relapse}


def _attendance(scores: Floats, study: Study, rng: np.random.Generator) -> Flags:
    """Leaving depends on the last score seen, so visits are missing at random."""
    typical = np.where(WEEKS[1:] <= 2, study.early_dropout, study.later_dropout)
    leaves = rng.random(scores[:, 1:].shape) < expit(np.log(typical / (1 - typical)) + 0.06 * (scores[:, :-1] - 14))
    return np.column_stack([np.ones(len(scores), dtype=bool), ~leaves.cumsum(axis=1).astype(bool)])


def _global_improvement(curves: Floats, rng: np.random.Generator) -> Integers:
    """CGI from 1 to 7, as a clinician's noisy view of the share of the baseline score that remains."""
    remaining = curves / np.maximum(curves[:, :1], 1) + rng.normal(0, 0.08, curves.shape)
    return 1 + np.searchsorted([0.25, 0.52, 0.8, 1.1, 1.3, 1.5], remaining)


def _discontinuation(final_scores: Floats, study: Study, rng: np.random.Generator) -> pd.DataFrame:
    n = len(final_scores)
    switch = rng.permutation(np.resize(np.array(study.switch_days, dtype=float), n))
    daily_hazard = study.weekly_relapse / 7 * np.exp(0.05 * (final_scores - 4))
    on_drug = rng.exponential(1 / daily_hazard)
    relapse = np.minimum(on_drug, switch) + np.maximum(on_drug - switch, 0) / PLACEBO_HAZARD_RATIO
    # Patients are seen every two weeks, and a relapse is confirmed within a week.
    relapse = 7 * np.ceil(relapse / 7)
    last_seen = np.minimum(14 * np.ceil(rng.exponential(7 / study.weekly_withdrawal, n) / 14), FOLLOW_UP_DAYS)
    arms = [f"Placebo from day {day:g}" if 0 < day < np.inf else "Fluoxetine" if day else "Placebo" for day in switch]
    return pd.DataFrame(
        {
            "ARM": arms,
            "SWITCH_DAY": pd.Series(switch).replace(np.inf, np.nan).astype("Int64"),
            "DAYS": np.minimum(relapse, last_seen).astype(int),
            "RELAPSED": (relapse <= last_seen).astype(int),
        }
    )
