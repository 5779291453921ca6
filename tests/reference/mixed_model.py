"""Simulated visits for mixed_model.R."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(20)
WEEKS = np.array([0, 1, 2, 4, 6, 8, 10])


def cohort(name, spreads, jitter, n=90):
    weeks = WEEKS + (WEEKS > 0) * rng.integers(-jitter, jitter + 1, (n, len(WEEKS))) / 7
    age, site = rng.integers(20, 70, n), rng.choice(["a", "b", "c"], n)
    effects = rng.standard_normal((n, 4)) * spreads + [20, -6, 2, -0.5]
    effects[:, 1] += 0.05 * (age - 45)
    curves = (np.polynomial.legendre.legvander(weeks / 5 - 1, 3) * effects[:, None]).sum(axis=2)
    seen = (np.arange(len(WEEKS)) < rng.integers(1, 16, n)[:, None]) & (rng.random(weeks.shape) < 0.93)
    patient = np.nonzero(seen)[0]
    scores = np.round(curves + rng.normal(0, 2.5, curves.shape))
    columns = {"subject": patient, "week": weeks[seen].round(4), "score": scores[seen]}
    return pd.DataFrame({"cohort": name} | columns | {"age": age[patient], "site": site[patient]})


cohorts = [
    cohort("regular", [4, 3, 2, 2], 0),
    cohort("singular", [4, 2, 0, 0], 0),
    cohort("irregular", [4, 3, 2, 1], 2),
]
pd.concat(cohorts).to_csv("mixed_model.csv", index=False, float_format="%g")
