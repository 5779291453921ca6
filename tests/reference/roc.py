"""Simulated markers, with and without ties, for roc.R."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(31)
n = 120
risk = rng.normal(size=n)
markers = {"outcome": (rng.logistic(size=n) < 1.4 * risk - 0.5).astype(int), "smooth": risk}
markers |= {"tied": np.round(2 * risk + rng.normal(size=n)), "binary": (risk > 0.3).astype(int), "inverted": -risk}
pd.DataFrame(markers).to_csv("roc.csv", index=False, float_format="%.4g")
