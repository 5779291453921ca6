"""Tables of the points: where they lie, their curves, and their groups' observed means."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points.model import FittedPrincipalPoints
from moodcourse.arrays import Floats
from moodcourse.data.dataset import Dataset


def explained_variance_table(partitions: Sequence[FittedPrincipalPoints]) -> pd.DataFrame:
    return pd.DataFrame([{"k": partition.k, "r2": partition.points.r2} for partition in partitions])


def points_table(partitions: Sequence[FittedPrincipalPoints]) -> pd.DataFrame:
    """Each point's label, its cell's share of the population, and its place along the components."""
    tables = []
    for partition in partitions:
        places = partition.points.offsets @ partition.population.model.axes
        columns = {"k": partition.k, "group": range(1, partition.k + 1), "label": partition.labels}
        columns |= {"share": partition.points.shares} | {f"pc{axis}": at for axis, at in enumerate(places.T, 1)}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def curves_table(partitions: Sequence[FittedPrincipalPoints]) -> pd.DataFrame:
    weeks = partitions[0].population.model.basis.grid()
    return pd.concat(long_curves(each.curves(weeks), weeks, k=each.k) for each in partitions)


def long_curves(scores: Floats, weeks: Floats, **leading: object) -> pd.DataFrame:
    """One row per group and week, after the constant columns given."""
    groups = np.repeat(np.arange(1, len(scores) + 1), len(weeks))
    return pd.DataFrame(leading | {"group": groups, "week": np.tile(weeks, len(scores)), "score": scores.ravel()})


def observed_means(
    partitions: Sequence[FittedPrincipalPoints], dataset: Dataset, classified: pd.DataFrame
) -> pd.DataFrame:
    """Each group's mean score at each scheduled visit, to set beside its curve."""
    courses = dataset.schedule.place(partitions[0].population.select(dataset).courses)
    visits = pd.DataFrame({"week": courses.weeks, "score": courses.scores})
    tables = [
        visits.assign(k=each.k, group=classified[f"group_{each.k}"].to_numpy()[courses.patient])
        .groupby(["k", "group", "week"], as_index=False)["score"]
        .agg(n="size", mean="mean")
        for each in partitions
    ]
    return pd.concat(tables).assign(simulated=classified["simulated"].iloc[0])
