"""The nominal schedule of a study, and visits put on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from moodcourse.arrays import Flags, Floats
from moodcourse.data.courses import SAME_TIME, Courses

# The study period ends at the last week that this share of patients reach: a few late visits must not
# stretch it over weeks where nearly every curve is a guess.
PERIOD_SHARE = 0.1
# A visit more than this many study periods from the start is a slip, or too lonely to carry a curve.
LATEST_VISIT = 1.5
# A time that this share of patients have in common is a visit of the schedule.
COMMON_SHARE = 0.05
ROUND_STEPS = np.array([0.25, 0.5, 1, 2, 4, 8, 13, 26, 52, 104])


@dataclass(frozen=True)
class Schedule:
    weeks: tuple[float, ...]
    window: float
    """A visit goes to the nearest of the weeks, if that is no further than this."""
    guessed: bool = False
    """Patients are on their own days, and the weeks are the typical times of their visits."""

    @classmethod
    def learn(cls, courses: Courses, listed: Sequence[float] = (), window: float = 1.0) -> "Schedule":
        """The weeks that a config lists; or else the common times; or else windows around the typical ones."""
        if len(listed):
            return cls(tuple(listed), window)
        courses = without_late_visits(courses)
        # Weeks worked out from days or months can differ in the last digits.
        times, patients = np.unique(np.round(courses.weeks, 8), return_counts=True)
        common = patients >= COMMON_SHARE * len(courses)
        if patients[common].sum() >= 0.9 * patients.sum() and common.sum() <= 1.5 * courses.visit_counts.max():
            return cls(tuple(times[common].tolist()), window)
        weeks = _typical_weeks(courses)
        return cls(tuple(weeks.tolist()), max(window, float(np.diff(weeks).max(initial=0)) / 2), guessed=True)

    def only(self, weeks: Sequence[float]) -> "Schedule":
        return replace(self, weeks=tuple(weeks))

    def place(self, courses: Courses) -> Courses:
        return on_schedule(courses, self.weeks, self.window)

    def scores(self, courses: Courses) -> Floats:
        """One row per patient and one column per week; NaN for a missed visit."""
        visits = self.place(courses)
        scores = np.full((len(courses), len(self.weeks)), np.nan)
        scores[visits.patient, np.searchsorted(self.weeks, visits.weeks)] = visits.scores
        return scores

    def last_seen(self, courses: Courses) -> Floats:
        """Each patient's last week. A visit that came early counts at its nominal week."""
        last = np.full(len(courses), -np.inf)
        for visits in courses, self.place(courses):
            np.maximum.at(last, visits.patient, visits.weeks + SAME_TIME)
        return last


def period_end(courses: Courses) -> float:
    """The last week that a tenth of the patients reach."""
    last_weeks = courses.take(courses.with_at_least(1)).last_weeks
    return float(np.quantile(last_weeks, 1 - PERIOD_SHARE, method="inverted_cdf"))


def modelled_weeks(courses: Courses) -> tuple[float, float]:
    """The first and last week that a model takes, so that one mistyped time cannot bend every curve."""
    first = float(courses.weeks.min())
    end = period_end(courses)
    return first, (first + LATEST_VISIT * (end - first) if end > first else np.inf)


def without_late_visits(courses: Courses) -> Courses:
    return courses.between(*modelled_weeks(courses))


def _typical_weeks(courses: Courses) -> Floats:
    """The median times of the patients who missed few visits, as round as leaves them apart."""
    if np.ptp(np.quantile(courses.weeks[courses.starts[courses.visit_counts > 0]], [0.25, 0.75])) > 1:
        return _busy_weeks(courses.weeks)
    most = int(np.quantile(courses.visit_counts, 1 - PERIOD_SHARE, method="inverted_cdf"))
    medians = np.median(courses.take(np.flatnonzero(courses.visit_counts == most)).weeks.reshape(-1, most), axis=0)
    for steps_in_week in 1, 7:
        weeks = np.round(medians * steps_in_week) / steps_in_week
        if (np.diff(weeks) > 0).all() and ((weeks > 0) == (medians > 0)).all():
            return weeks
    return np.unique(medians)


def _busy_weeks(weeks: Floats) -> Floats:
    """For patients who enter at different times: the round weeks with a fifth as many visits as the busiest."""
    step = ROUND_STEPS[np.searchsorted(ROUND_STEPS[:-1], max(weeks.max() / 15, min(weeks.max() / 6, 1)))]
    counts = np.bincount(np.where(weeks > 0, np.maximum(np.round(weeks / step), 1), 0).astype(int))
    return np.flatnonzero(5 * counts >= counts.max()) * step


def scheduled_visits(courses: Courses, schedule: Sequence[float], window: float) -> tuple[Flags, Floats]:
    """For every visit, whether it is kept and its nominal week. `dataset.courses` is in the order of `dataset.visits`.

    A visit goes to the nearest scheduled week within the window, and ties go to the later week. Of two visits for one
    week the nearer is kept, or the later if equally near. Only the baseline is ever at week 0.
    Without a schedule, every distinct time is a scheduled week.
    """
    if not len(schedule):
        return np.ones(len(courses.weeks), dtype=bool), courses.weeks
    later = np.array(sorted(week for week in schedule if week > 0) or [np.inf])
    nearest = later[np.searchsorted((later[1:] + later[:-1]) / 2, courses.weeks + SAME_TIME)]
    nominal = np.where(courses.weeks > 0, nearest, 0.0)
    distance = np.round(np.abs(courses.weeks - nominal) / SAME_TIME)
    patient = courses.patient
    ranked = np.lexsort((-courses.weeks, distance, nominal, patient))
    is_best = np.ones(len(ranked), dtype=bool)
    is_best[ranked[1:]] = (np.diff(patient[ranked]) != 0) | (nominal[ranked[1:]] != nominal[ranked[:-1]])
    return is_best & (distance <= round(window / SAME_TIME)) & np.isin(nominal, schedule), nominal


def on_schedule(courses: Courses, schedule: Sequence[float], window: float) -> Courses:
    """The visits that `scheduled_visits` keeps, at their nominal weeks."""
    kept, nominal = scheduled_visits(courses, schedule, window)
    return Courses(courses.visit_counts, nominal, courses.scores).keep_visits(kept)
