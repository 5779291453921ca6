"""Five simulated 8-week trials of escitalopram against placebo, with three true classes.

Classes are in the order fast, slow and non-responders. Treatment changes their shares and not their curves.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from moodcourse.arrays import Flags, Floats, Integers
from moodcourse.seeds import stream

PATIENTS = 1357
WEEKS = np.array([0, 1, 2, 4, 6, 8])
# A patient's curve is straight between these weeks.
NODES = np.array([0, 2, 4, 8])
CLASS_MEANS = np.array([[31.4, 11.5, 9.9, 4.6], [28.4, 21.0, 15.6, 10.1], [30.4, 26.9, 24.9, 26.1]])
NODE_SD = np.array([3.2, 4.6, 5.6, 3.9])
NODE_CORRELATION = np.array([[1, 0.55, 0.4, 0.3], [0.55, 1, 0.7, 0.45], [0.4, 0.7, 1, 0.6], [0.3, 0.45, 0.6, 1]])
RESIDUAL_SD = 3.2
SHARES = {"Placebo": np.array([58, 261, 362]) / 681, "Escitalopram": np.array([98, 393, 185]) / 676}
TRIAL_SHARES = np.array([0.24, 0.22, 0.2, 0.18, 0.16])
# Of leaving before each visit from week 2 on, at an average last score. It comes to about 17% in all.
DROPOUT_HAZARD = 0.044
REASONS = ["Adverse event", "Lack of efficacy", "Protocol violation", "Consent withdrawn", "Lost to follow-up", "Other"]
REASON_COUNTS = {"Placebo": np.array([13, 21, 5, 23, 36, 12]), "Escitalopram": np.array([43, 8, 11, 17, 35, 2])}
# On placebo and on drug. The paper prints no rates, so these are only plausible, and the same in every class.
ADVERSE_EVENTS = {"NAUSEA": (0.08, 0.17), "HEADACHE": (0.16, 0.18), "DRY_MOUTH": (0.05, 0.08)}


def simulate_trials(name: str, seed: int, patients: int | None = None) -> dict[str, pd.DataFrame]:
    rng = stream(seed, name)
    n = patients or PATIENTS
    on_drug, member, scores, seen = simulate_courses(n, rng)
    arm = np.where(on_drug, "Escitalopram", "Placebo")
    reasons = {name: rng.choice(REASONS, n, p=counts / counts.sum()) for name, counts in REASON_COUNTS.items()}
    subjects = pd.DataFrame(
        {
            "TRIAL": rng.choice([f"Trial {letter}" for letter in "ABCDE"], n, p=TRIAL_SHARES),
            "PATIENT": [f"SIM-E{number:04d}" for number in range(1, n + 1)],
            "ARM": arm,
            "AGE": np.clip(np.round(rng.normal(np.take([38.1, 40.7, 41.3], member), 11.6)), 18, 80).astype(int),
            "SEX": np.where(rng.random(n) < np.take([0.641, 0.653, 0.563], member), "F", "M"),
            "BMI": np.round(np.take([28.6, 27.5, 28.8], member) * rng.lognormal(-0.028, 0.235, n), 1),
            "HAMA": np.maximum(np.round(rng.normal(np.take([17.0, 15.6, 17.1], member), 5.2)), 0).astype(int),
            "WITHDRAWAL": np.where(seen[:, -1], "", np.where(on_drug, reasons["Escitalopram"], reasons["Placebo"])),
        }
        | {
            event: np.where(rng.random(n) < np.take(rates, on_drug.astype(int)), "yes", "no")
            for event, rates in ADVERSE_EVENTS.items()
        }
        | {"TRUE_CLASS": member + 1}
    )
    patient, visit = np.nonzero(seen)
    visits = subjects.loc[patient, ["TRIAL", "PATIENT"]].assign(WEEK=WEEKS[visit], MADRS=scores[seen].astype(int))
    return {"visits": visits, "subjects": subjects}


def simulate_courses(n: int, rng: np.random.Generator, drug_effect: float = 0) -> tuple[Flags, Integers, Floats, Flags]:
    """Who is on drug, each patient's class, their scores at WEEKS, and which of those were seen.

    Beyond changing the shares, the drug takes `drug_effect` points off every curve from week 2 on.
    """
    on_drug = rng.permutation(np.arange(n) % 2 == 1)
    bounds = np.where(on_drug[:, None], SHARES["Escitalopram"], SHARES["Placebo"]).cumsum(axis=1)
    member = (rng.random((n, 1)) > bounds[:, :-1]).sum(axis=1)
    at_nodes = CLASS_MEANS[member] + rng.standard_normal((n, 4)) @ np.linalg.cholesky(NODE_CORRELATION).T * NODE_SD
    at_nodes -= drug_effect * np.outer(on_drug, NODES > 0)
    curves = at_nodes @ np.array([np.interp(WEEKS, NODES, node) for node in np.eye(4)])
    scores = np.clip(np.round(rng.normal(curves, RESIDUAL_SD)), 0, 60)
    return on_drug, member, scores, attendance(scores, rng)


def attendance(scores: Floats, rng: np.random.Generator) -> Flags:
    """Everyone has a score after baseline. Leaving later depends on the last score: it is missing at random."""
    odds = np.log(DROPOUT_HAZARD / (1 - DROPOUT_HAZARD)) + 0.02 * (scores[:, 1:-1] - scores[:, 1:-1].mean())
    left = (rng.random(odds.shape) < expit(odds)).cumsum(axis=1) > 0
    return np.column_stack([np.ones((len(scores), 2), dtype=bool), ~left])
