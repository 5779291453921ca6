"""Resample patients, and compare a resample's groups with the original ones."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from moodcourse.arrays import Floats, Integers
from moodcourse.seeds import stream


def bootstrap_sample(n_patients: int, seed: int, purpose: str, replicate: int) -> Integers:
    return np.sort(stream(seed, purpose, replicate).integers(n_patients, size=n_patients))


def bootstrap_counts(n_patients: int, seed: int, purpose: str, replicate: int) -> Floats:
    """How many times each patient is drawn."""
    return np.bincount(bootstrap_sample(n_patients, seed, purpose, replicate), minlength=n_patients).astype(float)


def counted(counts: Floats) -> Integers:
    """Each patient as many times as they count."""
    return np.repeat(np.arange(len(counts)), counts.astype(np.int64))


def realign(reference: Floats, centres: Floats) -> Integers:
    """The order of the centres that puts each nearest its row of the reference."""
    return linear_sum_assignment(((reference[:, None] - centres[None]) ** 2).sum(axis=2))[1]


def overlap(original: Integers, resampled: Integers, groups: int) -> tuple[Floats, Floats]:
    """For each group, counted from 0: the share of its members who stay in it, and the Jaccard index."""
    table = np.bincount(original * groups + resampled, minlength=groups**2).reshape(groups, groups)
    kept = np.diag(table)
    before = table.sum(axis=1)
    after = table.sum(axis=0)
    with np.errstate(invalid="ignore"):
        return kept / before, kept / (before + after - kept)
