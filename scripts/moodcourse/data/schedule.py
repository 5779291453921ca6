"""Put visits on a nominal schedule."""

from collections.abc import Sequence

import numpy as np

from moodcourse.arrays import Flags, Floats
from moodcourse.data.courses import SAME_TIME, Courses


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
