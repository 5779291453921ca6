"""Apply a stored growth mixture to new patients, however few visits they have had so far."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import KEY, Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    """One row per patient. `note` says why one has no class."""
    classes, about = replace(ClassModel.load(model), min_visits=1), dataset.description
    assigned = classes.assign(classes.sample(dataset)).drop(columns=["dataset", "simulated"])
    table = dataset.subjects[KEY].merge(assigned, how="left", on=KEY).astype({"group": "Int64", "visits": "Int64"})
    table.insert(0, "dataset", about.name)
    incomplete = dataset.subjects[classes.covariates.names].isna().any(axis="columns")
    reasons = ["a covariate of the model is missing", "no score within the model's weeks"]
    notes = np.select([incomplete, table["group"].isna()], reasons, "").astype(object)
    return table.assign(note=notes, simulated=classes.simulated or about.simulated)
