"""Simulated trials with a mixture fitted to them."""

from dataclasses import replace
from functools import cache

import numpy as np

from moodcourse.analyses.growth_mixture.fits import Family, fit_family
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.simulation.single_populations import THREE_CLASSES, simulate_population

PIECEWISE = Family({"piecewise": [2, 4]}, "shared", "baseline")


def trial(population=THREE_CLASSES, dropout="ill", patients=1357):
    return simulate_population(population, dropout, patients, np.random.default_rng(1))


def fitted(dataset, classes, family=PIECEWISE, membership=None):
    sample = Sample.learn(dataset, membership, 1)
    return ClassModel.of(list(fit_family(sample, family, classes, starts=4))[-1], sample), sample


@cache
def three_classes():
    """Large enough for the truth to show without luck."""
    dataset = trial(patients=4000)
    return dataset, *fitted(dataset, 3)


def with_trials(dataset, names):
    """`names` has one for each patient."""
    subjects = dataset.subjects.assign(trial=names)
    visits = dataset.visits.assign(trial=np.asarray(names)[dataset.positions(dataset.visits)])
    return replace(dataset, subjects=subjects, visits=visits)
