"""Apply a stored partition to new patients, however few visits they have had."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points.classify import assignments, classify
from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.data.dataset import KEY, Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    """One row per patient. `visits` counts the scores used, and with none the group is empty."""
    partition = Partition.load(model)
    population, about = partition.population, dataset.description
    lenient = replace(partition, population=replace(population, min_visits=1))
    visits, basis = lenient.population.select(dataset).visit_counts, population.model.basis
    weeks = f"the model's weeks {basis.first_week:g} to {basis.last_week:g}"
    scored = assignments(partition, classify([lenient], dataset)).drop(columns=["dataset", "simulated"])
    table = dataset.subjects[KEY].merge(scored, how="left", on=KEY).astype({"group": "Int64"})
    table.insert(0, "dataset", about.name)
    outside = dataset.courses.visit_counts - visits
    notes = pd.Series(np.where(outside > 0, [f"scores outside {weeks} were not used"], ""), dtype=object)
    return table.assign(visits=visits, note=notes, simulated=population.simulated or about.simulated)
