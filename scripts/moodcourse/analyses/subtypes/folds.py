"""Folds that keep PSUs whole and spread rare events."""

import numpy as np

from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.arrays import Flags, Integers
from moodcourse.lasso.folds import draw_folds


def whole_psu_folds(sample: Sample, kinds: Flags | Integers, count: int, seed: int, purpose: str) -> Integers:
    psu = sample.design.psu
    return draw_folds(kinds, count, seed, purpose, clusters=psu if len(np.unique(psu)) < len(psu) else None)


def held_out(sample: Sample, count: int, seed: int) -> list[Flags]:
    """Who is in each fold of the cross-fitting. A respondent is spread by the rarest event that they have."""
    kinds = np.zeros(len(sample.rows), dtype=np.int64)
    events = sorted((outcome.events > 0 for outcome in sample.outcomes.values()), key=np.sum, reverse=True)
    for kind, has_event in enumerate(events, start=1):
        kinds[has_event] = kind
    for kind in np.unique(kinds):
        if len(np.unique(sample.design.psu[kinds == kind])) == 1:
            kinds[kinds == kind] = np.bincount(kinds).argmax()
    folds = whole_psu_folds(sample, kinds, count, seed, "subtype cross-fitting")
    return [folds == fold for fold in range(count)]
