"""Who is compared in a discontinuation window, and for how long."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodcourse.data.courses import SAME_TIME
from moodcourse.data.dataset import KEY, Dataset

# A planned switch this close to a window's start is a switch at its start.
SWITCH_TOLERANCE_WEEKS = 1 + SAME_TIME


class Window(NamedTuple):
    dataset: str
    start: float
    weeks: float | None
    """None runs to the end of follow-up."""


def windows_of(dataset: Dataset, wanted: Sequence[Window]) -> list[Window]:
    return [window for window in wanted if window.dataset == dataset.description.name]


def randomised(dataset: Dataset, classified: pd.DataFrame) -> pd.DataFrame:
    """The classified patients who have a relapse record, with that record."""
    assert dataset.relapse is not None
    return classified.merge(dataset.relapse, on=KEY)


def length(window: Window, patients: pd.DataFrame) -> float:
    if window.weeks is not None:
        return window.weeks
    return max(float(patients["week"].max()) - window.start, 0.0) if len(patients) else 0.0


def switched_at(start: float, patients: pd.DataFrame) -> pd.Series:
    return (patients["switch_week"] - start).abs() <= SWITCH_TOLERANCE_WEEKS


def at_risk(window: Window, patients: pd.DataFrame) -> pd.DataFrame:
    """Those on drug and in remission at the start, with the columns time, event and treated (stays on drug)."""
    placebo = switched_at(window.start, patients)
    switched_before = ~placebo & (patients["switch_week"] < window.start)
    # At randomisation everyone is in remission, also a patient whose follow-up ends that day.
    in_remission = (patients["week"] > window.start + SAME_TIME) | (window.start == 0)
    end = np.fmin(patients["switch_week"].mask(placebo), window.start + length(window, patients))
    return patients.assign(
        # Rounding keeps times that differ only by floating point tied.
        time=(np.minimum(patients["week"], end) - window.start).round(8),
        event=patients["relapsed"] & (patients["week"] <= end + SAME_TIME),
        treated=~placebo,
    )[in_remission & ~switched_before]
