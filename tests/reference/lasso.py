"""Simulated predictors and outcomes of all three families, for lasso.R."""

import numpy as np
import pandas as pd
from scipy.special import expit

rng = np.random.default_rng(41)
n = 600
items = (rng.normal(size=(n, 7)) + rng.normal(size=(n, 1)) > 0.3).astype(int)
age, fold, trial = rng.normal(4.4, 1.2, n).round(1), rng.permutation(n) % 5, rng.integers(12, size=n)
# x12 is constant once fold 0 is left out.
rare = (fold == 0) & (rng.random(n) < 0.3)
x = np.column_stack([items, age, items[:, :3] * items[:, 1:4], rare])
signal = x @ [0.8, -0.5, 0, 0.4, 0, 0, 0, 0.15, 0.5, 0, 0, 0.3] - 1.2
years, onset = rng.integers(1, 20, n), rng.exponential(12 * np.exp(-signal))
table = {f"x{j + 1}": column for j, column in enumerate(x.T)} | {
    "y": rng.binomial(1, expit(signal + rng.normal(0, 0.6, 12)[trial])),
    "level_y": rng.binomial(1, expit(signal)),
    "count": rng.poisson(0.2 * years * np.exp(signal / 2)),
    "time": np.floor(np.minimum(onset, years)),
    "event": (onset < years).astype(int),
    "offset": np.log(years / 10).round(3),
    "weight": rng.gamma(3, 50, n).round(1),
    "copies": rng.integers(1, 4, n),
    "trial": trial,
    "fold": fold,
}
pd.DataFrame(table).to_csv("lasso.csv", index=False, float_format="%g")
