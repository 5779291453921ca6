"""Apply a stored partition to new patients."""

from pathlib import Path

import pandas as pd

from moodcourse.analyses.principal_points.classify import assignments, classify
from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.data.dataset import Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    partition = Partition.load(model)
    return assignments(partition, classify([partition], dataset))
