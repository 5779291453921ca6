"""Simulated visits of two classes with their own covariances, for growth_mixture.R."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(22)
n, weeks = 200, np.array([0, 1, 2, 4, 6])
arm, age = rng.integers(2, size=n), rng.integers(20, 70, n)
responds = rng.random(n) < 0.3 + 0.3 * arm
spreads = np.where(responds[:, None], [2.5, 0.4], [4.0, 0.7])
effects = np.where(responds[:, None], [28, -3.2], [27, -0.4]) + rng.standard_normal((n, 2)) * spreads
scores = np.round(effects @ np.vander(weeks, 2, increasing=True).T + rng.normal(0, 2.2, (n, len(weeks))))
seen = np.arange(len(weeks)) < rng.integers(2, 16, n)[:, None]
patient, visit = np.nonzero(seen)
columns = {"subject": patient + 1, "arm": arm[patient], "age": age[patient], "week": weeks[visit]}
pd.DataFrame(columns | {"score": scores[seen].astype(int)}).to_csv("growth_mixture.csv", index=False)
