"""Whether patients were seen at common times."""

import numpy as np

from moodcourse.data.courses import Courses

# So few distinct times can each be taken for a visit, however many patients attended it.
FEW_TIMES = 30


def common_schedule(courses: Courses) -> tuple[float, ...]:
    """The distinct times, but for stray ones; empty where patients are on their own days."""
    times, patients = np.unique(courses.weeks, return_counts=True)
    common = patients >= 0.05 * len(courses)
    if patients[common].sum() < 0.9 * patients.sum() or common.sum() > 1.5 * courses.visit_counts.max():
        return ()
    return tuple(times[common].tolist())


def tabulated_weeks(courses: Courses) -> tuple[float, ...]:
    """The weeks to tabulate without a schedule: every distinct time if they are few, or else the common ones."""
    times = np.unique(courses.weeks)
    return tuple(times.tolist()) if len(times) <= FEW_TIMES else common_schedule(courses)
