"""The frozen model: from a respondent's answers to a low, intermediate or high risk."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodcourse.analyses.fitted import FittedModel
from moodcourse.analyses.subtypes.adverse import Criterion
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import MISSING_PREDICTOR, predictors_of
from moodcourse.analyses.subtypes.scores import Score, profiles
from moodcourse.arrays import Floats, Integers, require_shape
from moodcourse.data.survey import IN_DOMAIN, Survey
from moodcourse.reporting.formats import counted

LOW, INTERMEDIATE, HIGH = 1, 2, 3
LABELS = {LOW: "low risk", INTERMEDIATE: "intermediate risk", HIGH: "high risk"}
PROFILE_LABELS = {group: f"profile {group}" for group in LABELS}
# A row for each cluster, from the lowest mean to the highest, with a percentile for each outcome.
Centres = tuple[tuple[float, ...], ...]


def nearest(centres: Centres, points: Floats) -> Integers:
    return np.argmin([((points - centre) ** 2).sum(axis=1) for centre in centres], axis=0)


def merged_groups(clusters: int) -> Integers:
    """The group of each cluster. All but the two extremes are intermediate, as is a cluster that holds everyone."""
    return np.array([INTERMEDIATE] if clusters == 1 else [LOW, *[INTERMEDIATE] * (clusters - 2), HIGH])


def groups_of(centres: Centres, points: Floats) -> Integers:
    return merged_groups(len(centres))[nearest(centres, points)]


@dataclass(frozen=True, repr=False)
class FittedSubtypes(FittedModel[Survey]):
    method = "subtypes"
    for_surveys = True

    plan: Plan
    scores: tuple[Score, ...]
    """In the order of the plan's outcomes."""
    centres: Centres
    criteria: tuple[Criterion, ...]
    simulated: bool = False
    risk_bands: bool = True
    """False where some outcome's predictions put the groups in another order."""

    @property
    def labels(self) -> dict[int, str]:
        return LABELS if self.risk_bands else PROFILE_LABELS

    def classify(self, answers: Mapping[str, Floats]) -> tuple[Integers, Floats]:
        """Each respondent's group, and their percentile for each outcome."""
        percentiles = profiles(self.scores, answers)
        return groups_of(self.centres, percentiles), percentiles

    def _predict(self, data: Survey) -> pd.DataFrame:
        """A row for each respondent in the domain. Whoever lacks a predictor has a note in place of a group."""
        sample = predictors_of(data, self.plan)
        groups, percentiles = self.classify(sample.answers)
        scored = pd.DataFrame(
            {"group": pd.array(groups, "Int64"), "label": [self.labels[each] for each in groups]}, sample.rows
        )
        # The answers settle the group, so no uncertainty is left once the model is given.
        scored["probability"] = 1.0
        scored[[f"percentile_{outcome.name}" for outcome in self.plan.outcomes]] = percentiles
        table = data.subjects.loc[data.subjects[IN_DOMAIN], ["trial", "subject"]].join(scored)
        table.insert(0, "dataset", data.description.name)
        note = np.where(table["group"].isna(), MISSING_PREDICTOR, "")
        return table.assign(note=note, simulated=self.simulated or data.description.simulated).reset_index(drop=True)

    def summary(self) -> str:
        kind = "risk groups" if self.risk_bands else "profiles"
        lines = [f"Subtypes{' from simulated data' * self.simulated}: {len(self.centres)} clusters, merged into {kind}"]
        for lasso in (score.lasso for score in self.scores):
            lines.append(f"  {lasso.outcome}: {counted(len(lasso.effects), 'term')} from {lasso.n:,} respondents")
        return "\n".join(lines)

    def check(self) -> None:
        if [score.lasso.outcome for score in self.scores] != [outcome.name for outcome in self.plan.outcomes]:
            raise ValueError("its scores are not those of its outcomes")
        require_shape("centres", self.centres, max(len(self.centres), 1), len(self.scores))
        for score in self.scores:
            require_shape("percentiles", score.percentiles, max(len(score.knots), 1))
