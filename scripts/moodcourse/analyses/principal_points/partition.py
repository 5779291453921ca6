"""A partition of the population by its k principal points: the model that is frozen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points import kernels
from moodcourse.analyses.principal_points.choice import default_k
from moodcourse.analyses.principal_points.curves import Population
from moodcourse.analyses.principal_points.draws import normal_draws
from moodcourse.analyses.principal_points.search import best_mirror_image, find_principal_points
from moodcourse.arrays import Floats, ReadOnlyArrays
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.formats import course_labels
from moodcourse.reporting.stored import read_json, read_model, write_json, write_model
from moodcourse.trajectory.mixed_model import MixedModel, Posterior

METHOD = "principal_points"
LOG2_POSTERIOR_DRAWS = 13


@dataclass(frozen=True, eq=False)
class Points(ReadOnlyArrays):
    """Row j is group j + 1. Groups are numbered from the lowest to the highest score at the period's end."""

    offsets: Floats
    """Each point's curve minus the mean curve, as coefficients of the basis."""
    shares: Floats
    """The share of the fitted population in each cell."""
    r2: float

    @classmethod
    def place(cls, model: MixedModel, posterior: Posterior, k: int) -> "Points":
        found = find_principal_points(model.spreads, k)
        offsets = best_mirror_image(found.points, posterior.means) @ model.axes.T
        order = np.argsort(offsets @ model.basis(np.array([model.basis.period_end]))[0])
        return cls(offsets[order], found.shares[order], found.r2)

    def probabilities(self, model: MixedModel, posterior: Posterior) -> Floats:
        """The posterior probability that each patient's curve lies in each cell."""
        draws = np.ascontiguousarray(normal_draws(LOG2_POSTERIOR_DRAWS, len(model.spreads)).T)
        return kernels.cell_probabilities(self.offsets @ model.axes, *posterior, draws)


@dataclass(frozen=True, eq=False)
class Partition:
    population: Population
    points: Points

    @property
    def k(self) -> int:
        return len(self.points.shares)

    def curves(self, weeks: Floats) -> Floats:
        """One row of scores per group."""
        model = self.population.model
        return (model.mean() + self.points.offsets) @ model.basis(weeks).T

    @property
    def labels(self) -> list[str]:
        basis = self.population.model.basis
        return course_labels(self.curves(np.array([basis.first_week, basis.period_end])), self.population.scale)

    def to_json(self) -> dict[str, Any]:
        points = {"offsets": self.points.offsets.tolist(), "shares": self.points.shares.tolist(), "r2": self.points.r2}
        return {"k": self.k, "labels": self.labels, "points": points, "population": self.population.to_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Partition":
        points = stored["points"]
        return cls(
            Population.from_json(stored["population"]),
            Points(np.array(points["offsets"], dtype=float), np.array(points["shares"], dtype=float), points["r2"]),
        )

    def save(self, path: str | Path) -> None:
        write_model(METHOD, self.to_json(), path)

    @classmethod
    def load(cls, path: str | Path) -> "Partition":
        return cls.from_json(read_model(METHOD, path))


def place_points(population: Population, training: Dataset, ks: Sequence[int]) -> list[Partition]:
    posterior = population.model.posterior(population.select(training).courses)
    return [Partition(population, Points.place(population.model, posterior, k)) for k in ks]


def choose_partition(partitions: Sequence[Partition], chosen_k: int | None) -> Partition:
    by_k = {partition.k: partition for partition in partitions}
    return by_k[chosen_k or default_k({k: partition.points.r2 for k, partition in by_k.items()})]


def save_partitions(partitions: Sequence[Partition], path: str | Path) -> None:
    write_json([partition.to_json() for partition in partitions], path)


def load_partitions(path: str | Path) -> list[Partition]:
    return [Partition.from_json(stored) for stored in read_json(path)]


def explained_variance_table(partitions: Sequence[Partition]) -> pd.DataFrame:
    return pd.DataFrame([{"k": partition.k, "r2": partition.points.r2} for partition in partitions])


def points_table(partitions: Sequence[Partition]) -> pd.DataFrame:
    """Each point's label, its cell's share of the population, and its place along the components."""
    tables = []
    for partition in partitions:
        places = partition.points.offsets @ partition.population.model.axes
        columns = {"k": partition.k, "group": range(1, partition.k + 1), "label": partition.labels}
        columns |= {"share": partition.points.shares} | {f"pc{axis}": at for axis, at in enumerate(places.T, 1)}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def curves_table(partitions: Sequence[Partition]) -> pd.DataFrame:
    weeks = partitions[0].population.model.basis.grid()
    return pd.concat(long_curves(each.curves(weeks), weeks, k=each.k) for each in partitions)


def long_curves(scores: Floats, weeks: Floats, **leading: object) -> pd.DataFrame:
    """One row per group and week, after the constant columns given."""
    groups = np.repeat(np.arange(1, len(scores) + 1), len(weeks))
    return pd.DataFrame(leading | {"group": groups, "week": np.tile(weeks, len(scores)), "score": scores.ravel()})
