"""Name classes from their mean curves."""

from collections.abc import Mapping

import numpy as np

from moodcourse.trajectory.mixture import Mixture

FAST, SLOW, NONE = KINDS = ("Fast responders", "Slow responders", "Non-responders")


def kinds_of(mixture: Mixture, fast_week: float, minimum: float) -> list[str]:
    """A responder class has halved its mean by the end of the study period, and a fast one by `fast_week` too.

    Scores count from the scale's `minimum`.
    """
    first, last = mixture.structure.period
    baseline, early, final = mixture.curves(np.array([first, np.clip(fast_week, first, last), last])).T - minimum
    responds, is_fast = (2 * final <= baseline) & (final < baseline), 2 * early <= baseline
    return [NONE if not response else FAST if fast else SLOW for response, fast in zip(responds, is_fast, strict=True)]


def labels_of(kinds: list[str], own: Mapping[int, str] | None = None) -> list[str]:
    """Classes of one kind are told apart by a letter. A single class is not a kind of patient."""
    labels = [
        f"{kind} {'ABCDEFGHIJKL'[kinds[:at].count(kind)]}" if kinds.count(kind) > 1 else kind
        for at, kind in enumerate(kinds)
    ]
    return [(own or {}).get(group, label) for group, label in enumerate(labels if kinds[1:] else ["All patients"], 1)]
