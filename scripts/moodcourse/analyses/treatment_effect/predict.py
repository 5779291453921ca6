"""Apply a stored model to new patients."""

from pathlib import Path

import pandas as pd

from moodcourse.analyses.treatment_effect.model import FittedTreatmentEffect
from moodcourse.data.dataset import Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    """`moodcourse.load(model).predict(dataset)`, for a model of this method only."""
    return FittedTreatmentEffect.load(model).predict(dataset)
