"""Apply a stored model to new patients."""

from pathlib import Path

import pandas as pd

from moodcourse.analyses.subtypes.model import FittedSubtypes
from moodcourse.data.survey import Survey


def predict(model: str | Path, dataset: Survey) -> pd.DataFrame:
    """`moodcourse.load(model).predict(dataset)`, for a model of this method only."""
    return FittedSubtypes.load(model).predict(dataset)
