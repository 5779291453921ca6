"""Simulated discontinuation records, with groups, for relapse.R."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(21)
n = 420
group = rng.choice([1, 2, 3, 4], n, p=[0.45, 0.35, 0.17, 0.03])
switch = rng.choice([0, 0.5, 14, 13.5, 20, 26, np.nan, np.nan], n)
on_drug = rng.exponential(35, n)
start = np.nan_to_num(switch, nan=np.inf)
relapse = np.floor(np.minimum(on_drug, start) + np.maximum(on_drug - start, 0) / np.where(group == 1, 3, 1.3))
leaves = np.minimum(2 * np.ceil(rng.exponential(30, n)), 52)
records = {"subject": range(n), "trial": rng.choice(["x", "y"], n), "group": group, "switch_week": switch}
records |= {"week": np.minimum(relapse, leaves), "relapsed": (relapse <= leaves).astype(int)}
pd.DataFrame(records).to_csv("relapse.csv", index=False, float_format="%g")
