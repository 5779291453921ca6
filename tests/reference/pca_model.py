"""Simulated visits for pca_model.R, with the components that it takes as given."""

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.fit import Spectrum
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.simulation.parametric_curves import FAST_ONSET, GENERATORS, WEEKS, draw_curves, observe

rng = np.random.default_rng(60)
PATIENTS = 120
tables = []
for name, truth in (GENERATORS | {FAST_ONSET.curve: FAST_ONSET}).items():
    scores = observe(draw_curves(truth, PATIENTS, rng), truth.residual_variance, rng).round(1)
    scores[rng.random(scores.shape) < 0.04 * (WEEKS > 0)] = np.nan
    panel = Panel(WEEKS, scores, np.arange(PATIENTS) % 2, 2)
    patient, visit = np.nonzero(panel.seen)
    columns = {"subject": patient, "arm": panel.arm[patient], "week": WEEKS[visit], "score": scores[panel.seen]}
    tables.append(pd.DataFrame({"curve": name} | columns))
pd.concat(tables).to_csv("pca_model.csv", index=False, float_format="%g")
loadings = pd.DataFrame(Spectrum.estimate(panel).eigenvectors[:, :3], columns=["c1", "c2", "c3"])
loadings.assign(week=WEEKS).to_csv("pca_model_loadings.csv", index=False)
