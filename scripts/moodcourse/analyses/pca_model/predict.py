"""Apply a stored model to new patients."""

from pathlib import Path

import pandas as pd

from moodcourse.analyses.pca_model.model import FittedPCAModel
from moodcourse.data.dataset import Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    """`moodcourse.load(model).predict(dataset)`, for a model of this method only."""
    return FittedPCAModel.load(model).predict(dataset)
