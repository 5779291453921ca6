"""The cubic mixed model against lme4, from a table of visits to the fit."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import given_input
from benchmarks.peers import run_r
from benchmarks.rows import Race, Theirs
from benchmarks.timing import timed
from moodcourse.data.courses import Courses
from moodcourse.simulation.fluoxetine import simulate_study
from moodcourse.trajectory.basis import Basis
from moodcourse.trajectory.mixed_model import MixedModel, fit_mixed_model

PEERS = ["lme4"]


def fit_cubic(visits: pd.DataFrame) -> MixedModel:
    courses = Courses.from_rows(visits["subject"], visits["week"], visits["score"])
    return fit_mixed_model(courses, Basis.learn("cubic", courses))


def simulated(patients: int, seed: int) -> pd.DataFrame:
    visits = simulate_study("fluoxetine_study_a", seed, patients)["visits"]
    return pd.DataFrame({"subject": visits["PATIENT"].factorize()[0], "week": visits["WEEK"], "score": visits["HAMD"]})


def measure() -> Iterator[Race]:
    irregular = simulated(839, 14)
    irregular["week"] += (irregular["week"] > 0) * np.random.default_rng(14).integers(-3, 4, len(irregular)) / 7
    inputs = {
        "cubic.csv": given_input("cubic.csv"),
        "60 patients": simulated(60, 11),
        "839 patients": simulated(839, 12),
        "839 patients on their own days": irregular,
        "8,390 patients": simulated(8390, 13),
    }
    for name, visits in inputs.items():
        if visits is not None:
            seconds, model = timed(partial(fit_cubic, visits))
            peer = run_r(Path(__file__).with_suffix(".R"), visits)
            yield Race("Cubic mixed model", name, seconds, "lme4", 10, Theirs.of(peer, model.loglik))
