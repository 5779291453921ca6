"""Simulated trials for treatment_effect.R, and a stored model of a built-in cohort."""

import numpy as np
import pandas as pd

import moodcourse as mc
from moodcourse.simulation.reading import read_cohort

rng = np.random.default_rng(19)
PATIENTS = 180
WEEKS = np.array([0, 1, 2, 4, 6])
patients = pd.DataFrame(
    {
        "subject": range(PATIENTS),
        "trial": rng.choice(["T1", "T2", "T3"], PATIENTS),
        "arm": rng.choice(["placebo", "low", "high"], PATIENTS),
        "region": rng.choice(["east", "north", "west"], PATIENTS),
        "age": rng.integers(20, 70, PATIENTS),
    }
)
fall = patients["arm"].map({"placebo": 7, "low": 9, "high": 12}) + 2 * (patients["trial"] == "T2")
fall += 2 * (patients["region"] == "west") - patients["age"] / 20 + rng.normal(0, 5, PATIENTS)
noise = rng.normal(0, 2, (PATIENTS, len(WEEKS)))
scores = rng.normal(32, 4, (PATIENTS, 1)) - np.outer(fall, np.sqrt(WEEKS / 6)) + noise + noise.cumsum(axis=1) / 2
scores = scores.round().clip(0, 60)
leaves = rng.random((PATIENTS, len(WEEKS) - 1)) < np.where(scores[:, :-1] > 28, 0.1, 0.04)
seen = np.column_stack([np.ones(PATIENTS, dtype=bool), leaves.cumsum(axis=1) == 0])
seen[:, 1:-1] &= rng.random((PATIENTS, len(WEEKS) - 2)) > 0.1
patient, visit = np.nonzero(seen)
visits = patients.iloc[patient].assign(week=WEEKS[visit], score=scores[seen])
visits.to_csv("treatment_effect.csv", index=False, float_format="%g")

cohort = read_cohort("escitalopram_trials", patients=300)
mc.TreatmentEffect(adjust_for=["AGE", "SEX"]).fit(cohort).save("treatment_effect_model_v2.json")
