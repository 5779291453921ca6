"""Apply a stored growth mixture to new patients, however few visits they have had so far."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    classes = replace(ClassModel.load(model), min_visits=1)
    return classes.assign(classes.sample(dataset))
