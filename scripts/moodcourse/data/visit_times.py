"""Whether patients were seen at common times."""

import numpy as np

from moodcourse.data.courses import Courses


def common_schedule(courses: Courses) -> tuple[float, ...]:
    """The distinct times, but for stray ones; empty where patients are on their own days."""
    times, patients = np.unique(courses.weeks, return_counts=True)
    common = patients >= 0.05 * len(courses)
    if patients[common].sum() < 0.9 * patients.sum() or common.sum() > 1.5 * courses.visit_counts.max():
        return ()
    return tuple(times[common].tolist())
