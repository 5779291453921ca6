"""Apply a stored model to new patients."""

from pathlib import Path

import pandas as pd

from moodcourse.analyses.growth_mixture.model import FittedGrowthMixture
from moodcourse.data.dataset import Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    """`moodcourse.load(model).predict(dataset)`, for a model of this method only."""
    return FittedGrowthMixture.load(model).predict(dataset)
