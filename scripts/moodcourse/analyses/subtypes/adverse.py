"""Outcomes as yes or no: the top percentiles of a rate, an event at any time, and any or several of these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.arrays import Floats
from moodcourse.evaluation.ranks import concordance
from moodcourse.evaluation.roc import auc


@dataclass(frozen=True)
class Criterion:
    outcome: str
    top_percent: float | None = None
    """For a rate only."""
    lowest_rate: float | None = None
    """The lowest that is adverse. None where the training sample's rates do not vary."""

    @property
    def label(self) -> str:
        return self.outcome + ("" if self.top_percent is None else f", top {self.top_percent:g}%")

    def met(self, sample: Sample) -> Floats:
        outcome = sample.outcomes[self.outcome]
        if outcome.kind != "rate":
            return outcome.events
        if self.lowest_rate is None:
            return np.full(len(sample.rows), np.nan)
        return np.where(outcome.known, outcome.events / outcome.time >= self.lowest_rate, np.nan)

    def discrimination(self, sample: Sample, marker: Floats) -> float:
        """The weighted AUC, or the concordance for a time to event."""
        met = self.met(sample)
        outcome = sample.outcomes[self.outcome]
        known = ~np.isnan(met)
        if outcome.kind == "time" and known.any():
            return concordance(marker[known], outcome.time[known], met[known] == 1, sample.design.weight[known])
        return auc(marker[known], met[known] == 1, sample.design.weight[known])


def learn_criteria(sample: Sample, top_percent: Sequence[float]) -> tuple[Criterion, ...]:
    """Equal rates are never parted, so a cut is the observed rate whose share comes nearest the one asked for."""
    criteria = []
    for name, outcome in sample.outcomes.items():
        if outcome.kind != "rate":
            criteria.append(Criterion(name))
            continue
        rates, rank = np.unique((outcome.events / outcome.time)[outcome.known], return_inverse=True)
        mass = np.bincount(rank, sample.design.weight[outcome.known])
        for percent in top_percent:
            cut = None
            if len(rates) > 1:
                above = 100 * (1 - np.cumsum(mass)[:-1] / mass.sum())
                cut = float(rates[1 + np.abs(above - percent).argmin()])
            criteria.append(Criterion(name, percent, cut))
    return tuple(criteria)


def adverse_outcomes(sample: Sample, criteria: Sequence[Criterion]) -> Iterator[tuple[Criterion, Floats]]:
    """Each criterion, then "any" and "multiple" among those who have every outcome recorded."""
    met = {criterion: criterion.met(sample) for criterion in criteria}
    yield from met.items()
    if len(sample.outcomes) > 1:
        for percent in sorted({each.top_percent for each in criteria if each.top_percent}) or [None]:  # type: ignore[list-item]
            total = np.sum([values for each, values in met.items() if each.top_percent in (None, percent)], axis=0)
            for name, fewest in {"any outcome": 1, "multiple outcomes": 2}.items():
                yield Criterion(name, percent), np.where(np.isnan(total), np.nan, total >= fewest)
