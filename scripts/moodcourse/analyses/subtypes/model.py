"""The frozen model: from a respondent's answers to a low, intermediate or high risk."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from moodcourse.analyses.subtypes.adverse import Criterion
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.scores import Score, profiles
from moodcourse.analyses.subtypes.stored import rebuild
from moodcourse.arrays import Floats, Integers
from moodcourse.errors import Refusal
from moodcourse.reporting.stored import read_model, write_model

METHOD = "subtypes"
LOW, INTERMEDIATE, HIGH = 1, 2, 3
LABELS = {LOW: "low risk", INTERMEDIATE: "intermediate risk", HIGH: "high risk"}
# A row for each cluster, from the lowest mean to the highest, with a percentile for each outcome.
Centres = tuple[tuple[float, ...], ...]


def nearest(centres: Centres, points: Floats) -> Integers:
    return np.argmin([((points - centre) ** 2).sum(axis=1) for centre in centres], axis=0)


def merged_groups(clusters: int) -> Integers:
    """The group of each cluster. All but the two extremes are intermediate, as is a cluster that holds everyone."""
    return np.array([INTERMEDIATE] if clusters == 1 else [LOW, *[INTERMEDIATE] * (clusters - 2), HIGH])


def groups_of(centres: Centres, points: Floats) -> Integers:
    return merged_groups(len(centres))[nearest(centres, points)]


@dataclass(frozen=True)
class Subtypes:
    plan: Plan
    scores: tuple[Score, ...]
    """In the order of the plan's outcomes."""
    centres: Centres
    criteria: tuple[Criterion, ...]
    simulated: bool = False

    def classify(self, answers: Mapping[str, Floats]) -> tuple[Integers, Floats]:
        """Each respondent's group, and their percentile for each outcome."""
        percentiles = profiles(self.scores, answers)
        return groups_of(self.centres, percentiles), percentiles

    def save(self, path: str | Path) -> None:
        write_model(METHOD, to_jsonable_python(self), path)

    @classmethod
    def load(cls, path: str | Path) -> "Subtypes":
        try:
            return rebuild(cls, read_model(METHOD, path))
        except ValidationError as error:
            entry = ".".join(map(str, error.errors()[0]["loc"]))
            raise Refusal(f"{path} has no valid entry '{entry}'. Use the file as the workflow wrote it.") from None
