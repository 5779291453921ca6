"""The tables of the data check: who was seen when, who left, and how they scored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodcourse.arrays import Floats
from moodcourse.data.dataset import Dataset
from moodcourse.data.schedule import on_schedule
from moodcourse.data.visit_times import tabulated_weeks

_STEPS = np.array([0.25, 0.5, 1, 2, 4, 8, 13, 26, 52, 104])
NO_ARMS, NO_ARM = "all patients", "(no arm)"


@dataclass(frozen=True, eq=False)
class Overview:
    arms: pd.DataFrame
    """One row per arm."""
    visits: pd.DataFrame
    """One row per arm and scheduled week."""
    guessed_schedule: bool
    off_schedule: int


def arm_of_each_patient(dataset: Dataset) -> pd.Series:
    if "arm" not in dataset.subjects:
        return pd.Series(NO_ARMS, index=dataset.subjects.index)
    return dataset.subjects["arm"].fillna(NO_ARM)


def overview(dataset: Dataset) -> Overview:
    about, courses, arm = dataset.description, dataset.courses, arm_of_each_patient(dataset)
    schedule, window = list(about.schedule or tabulated_weeks(courses)), about.window if about.schedule else 0.0
    if guessed := not schedule:
        schedule, window = _busy_weeks(courses.weeks)
    seen = on_schedule(courses, schedule, window)
    visits = pd.DataFrame({"patient": seen.patient, "week": seen.weeks, "score": seen.scores})
    visits["arm"] = arm.to_numpy()[seen.patient]
    # A patient has not dropped out before a visit that missed its window.
    last_week = pd.Series(courses.last_weeks)
    last_week = np.fmax(last_week, visits.groupby("patient")["week"].max().reindex(last_week.index))
    patients = pd.DataFrame({"arm": arm, "visits": courses.visit_counts, "last_week": last_week})
    patients["baseline"] = np.where(courses.weeks[courses.starts] == 0, courses.scores[courses.starts], np.nan)
    arms = patients.groupby("arm", as_index=False).agg(
        patients=("visits", "size"),
        scores=("visits", "sum"),
        median_visits=("visits", "median"),
        median_last_week=("last_week", "median"),
        with_baseline=("baseline", "count"),
        baseline_mean=("baseline", "mean"),
        baseline_sd=("baseline", "std"),
    )
    weeks = np.array(schedule, dtype=float)
    return Overview(arms, _by_visit(visits, patients, weeks), guessed, len(courses.weeks) - len(seen.weeks))


def _busy_weeks(weeks: Floats) -> tuple[list[float], float]:
    """Round weeks with at least a fifth as many visits as the busiest, and their spacing. Stragglers are no visit."""
    step = float(_STEPS[np.searchsorted(_STEPS, weeks.max() / 15)])
    counts = np.bincount(np.maximum(np.round(weeks[weeks > 0] / step), 1).astype(int))
    return [0.0, *np.flatnonzero(5 * counts >= counts.max()) * step], step


def _by_visit(visits: pd.DataFrame, patients: pd.DataFrame, weeks: Floats) -> pd.DataFrame:
    scores = visits.groupby(["arm", "week"])["score"]
    summary = scores.agg(n="size", mean="mean", sd="std", min="min", median="median", max="max")
    summary = summary.assign(q1=scores.quantile(0.25), q3=scores.quantile(0.75))
    table = pd.concat(
        pd.DataFrame(
            {"arm": arm, "week": weeks, "patients": len(last), "dropped_out": np.sort(last).searchsorted(weeks)}
        )
        for arm, last in patients.groupby("arm")["last_week"]
    ).join(summary, on=["arm", "week"])
    table = table.assign(n=table["n"].fillna(0).astype(int))
    table = table.assign(missed=table["patients"] - table["n"] - table["dropped_out"])
    columns = "arm week patients n missed dropped_out mean sd min q1 median q3 max"
    return table[columns.split()].reset_index(drop=True)
