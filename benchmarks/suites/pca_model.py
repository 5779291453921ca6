"""The parametric curves against nlme, and the whole choice of the number of components."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Row, run_r, timed
from moodcourse.analyses.pca_model.folds import draw_folds
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.analyses.pca_model.selection import fit_candidates
from moodcourse.data.courses import Courses
from moodcourse.seeds import stream
from moodcourse.simulation.parametric_curves import FAST_ONSET, GENERATORS, WEEKS, draw_curves, observe
from moodcourse.trajectory.nonlinear import NonlinearFit, NonlinearModel, fit_nonlinear

R_CURVES = Path(__file__).parents[2] / "tests/reference/parametric_curves.R"


def simulated(truth: NonlinearModel, patients: int, missed: float = 0) -> Panel:
    rng = stream(1, f"benchmark of {truth.curve}", patients)
    scores = observe(draw_curves(truth, patients, rng), truth.residual_variance, rng)
    scores[rng.random(scores.shape) < missed * (WEEKS > 0)] = np.nan
    return Panel(WEEKS, scores, np.arange(patients) % 2, 2)


def fit_table(curve: str, visits: pd.DataFrame) -> NonlinearFit:
    courses = Courses.from_rows(visits["subject"], visits["week"], visits["score"])
    return fit_nonlinear(curve, courses, np.zeros(len(courses), dtype=np.int64))


def select(panel: Panel) -> int:
    return fit_candidates(panel, draw_folds(panel, 10, 1), len(WEEKS)).choose()


def measure() -> Iterator[Row]:
    for curve, truth in (GENERATORS | {FAST_ONSET.curve: FAST_ONSET}).items():
        for patients in (100, 1000):
            courses = simulated(truth, patients).courses
            visits = pd.DataFrame({"subject": courses.patient, "week": courses.weeks, "score": courses.scores})
            seconds, fit = timed(partial(fit_table, curve, visits))
            peer = run_r(Path(__file__).with_suffix(".R"), visits, str(R_CURVES), curve, *map(str, truth.means[0]))
            agreement, peer_seconds = "nlme did not converge" if peer else "", None
            if peer and peer["loglik"] is not None:
                agreement, peer_seconds = f"log-likelihood {fit.loglik - peer['loglik']:+z.1f}", peer["seconds"]
            yield Row(
                f"Nonlinear mixed model, {curve}", f"{patients:,} patients", seconds, "nlme", peer_seconds, agreement
            )
    for patients, missed in ((100, 0), (1000, 0), (1000, 0.15), (10_000, 0)):
        seconds, chosen = timed(partial(select, simulated(GENERATORS["weibull_linear"], patients, missed)), 3)
        data = f"{patients:,} patients" + (f", {missed:.0%} of visits skipped" if missed else "")
        yield Row("PCA model: 1 to 7 components in 10 folds", data, seconds, "no peer", None, f"{chosen} components")
