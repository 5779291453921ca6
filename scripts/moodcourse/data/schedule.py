"""Put visits on a nominal schedule."""

from collections.abc import Sequence

import numpy as np

from moodcourse.data.courses import SAME_TIME, Courses


def on_schedule(courses: Courses, schedule: Sequence[float], window: float) -> Courses:
    """Move each visit to the nearest scheduled week within the window, and drop the others.

    Ties go to the later week. Of two visits for one week the nearer is used, or the later if equally near.
    Only the baseline is ever at week 0. Without a schedule, every distinct time is a scheduled week.
    """
    if not len(schedule):
        return courses
    later = np.array(sorted(week for week in schedule if week > 0) or [np.inf])
    nearest = later[np.searchsorted((later[1:] + later[:-1]) / 2, courses.weeks + SAME_TIME)]
    nominal = np.where(courses.weeks > 0, nearest, 0.0)
    distance = np.round(np.abs(courses.weeks - nominal) / SAME_TIME)
    patient = courses.patient
    ranked = np.lexsort((-courses.weeks, distance, nominal, patient))
    is_best = np.ones(len(ranked), dtype=bool)
    is_best[ranked[1:]] = (np.diff(patient[ranked]) != 0) | (nominal[ranked[1:]] != nominal[ranked[:-1]])
    wanted = is_best & (distance <= round(window / SAME_TIME)) & np.isin(nominal, schedule)
    return Courses(courses.visit_counts, nominal, courses.scores).keep_visits(wanted)
