"""A simulated survey for survey.R, with a lone PSU, a PSU outside the domain, and missing answers."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(31)
n = 500
stratum = rng.integers(1, 13, n)
psu = np.where(stratum == 12, 1, rng.integers(1, 3 + stratum % 3))
people = pd.DataFrame({"stratum": stratum, "psu": psu, "weight": rng.lognormal(0, 0.6, n).round(2) + 0.01})
people["inside"] = (rng.random(n) < 0.75) & (stratum != 5) & ((stratum != 3) | (psu != 1))
for name, share in zip("abcdef", [0.5, 0.3, 0.6, 0.2, 0.45, 0.7], strict=True):
    people[name] = rng.random(n) < share
risk = np.exp(0.5 * people["a"] + 0.4 * people["b"] + 0.6 * people["c"] * people["e"] + 0.1 * psu)
people["group"] = np.digitize(np.log(risk) + rng.normal(0, 0.3, n), [0.5, 1]) + 1
people["ill"] = np.where(rng.random(n) < 0.08, np.nan, rng.random(n) < 0.12 * risk)
people["years"] = rng.integers(1, 12, n)
people["episodes"] = rng.poisson(0.1 * people["years"] * risk)
until = np.floor(rng.exponential(25 / risk))
people["time"], people["event"] = np.minimum(until, people["years"]), until <= people["years"]
people.astype(float).to_csv("survey.csv", index=False, float_format="%g")
