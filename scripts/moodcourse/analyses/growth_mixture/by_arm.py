"""Refit the chosen kind of model within each arm."""

from collections.abc import Sequence

from moodcourse.analyses.growth_mixture.fits import Family, Fit, fit_family
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.data.dataset import Dataset
from moodcourse.errors import Refusal


def refit_by_arm(
    dataset: Dataset,
    family: Family,
    classes: int,
    membership: Sequence[str] | None,
    min_visits: int,
    starts: int,
    seed: int,
) -> dict[str, list[Fit]]:
    """From one class to one more than was chosen. Empty without two arms."""
    refits = {}
    for arm, patients in Sample.learn(dataset, membership, min_visits).arms().items():
        if arm:
            try:
                sample = Sample.learn(dataset, membership, min_visits, arm)
            except Refusal as reason:
                refits[arm] = [Fit(family, 1, len(patients), 0, str(reason))]
            else:
                refits[arm] = list(fit_family(sample, family, classes + 1, starts, seed))
    return refits
