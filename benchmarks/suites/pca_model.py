"""The parametric curves against nlme."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.peers import run_r
from benchmarks.rows import Race, Theirs
from benchmarks.timing import timed
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.data.courses import Courses
from moodcourse.seeds import stream
from moodcourse.simulation.parametric_curves import FAST_ONSET, GENERATORS, WEEKS, draw_curves, observe
from moodcourse.trajectory.nonlinear import NonlinearFit, NonlinearModel, fit_nonlinear

PEERS = ["nlme"]
R_CURVES = Path(__file__).parents[2] / "tests/reference/parametric_curves.R"


def simulated(truth: NonlinearModel, patients: int) -> Panel:
    rng = stream(1, f"benchmark of {truth.curve}", patients)
    scores = observe(draw_curves(truth, patients, rng), truth.residual_variance, rng)
    return Panel(WEEKS, scores, np.arange(patients) % 2, 2)


def fit_table(curve: str, visits: pd.DataFrame) -> NonlinearFit:
    courses = Courses.from_rows(visits["subject"], visits["week"], visits["score"])
    return fit_nonlinear(curve, courses, np.zeros(len(courses), dtype=np.int64))


def measure() -> Iterator[Race]:
    for curve, truth in (GENERATORS | {FAST_ONSET.curve: FAST_ONSET}).items():
        for patients in (100, 500):
            courses = simulated(truth, patients).courses
            visits = pd.DataFrame({"subject": courses.patient, "week": courses.weeks, "score": courses.scores})
            seconds, fit = timed(partial(fit_table, curve, visits))
            peer = run_r(Path(__file__).with_suffix(".R"), visits, str(R_CURVES), curve, *map(str, truth.means[0]))
            if peer and peer["loglik"] is None:
                theirs: Theirs | None = Theirs(peer["seconds"], "nlme did not converge", finished=False)
            else:
                theirs = Theirs.of(peer, fit.loglik)
            yield Race(f"Nonlinear mixed model, {curve}", f"{patients:,} patients", seconds, "nlme", 2, theirs)
