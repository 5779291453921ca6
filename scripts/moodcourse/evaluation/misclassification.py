"""Compare latent classes on other variables, corrected for errors of assignment (Bolck, Croon and Hagenaars)."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from moodcourse.arrays import Floats, Integers
from moodcourse.evaluation.intervals import Z_95

# With fewer expected members than this, a class's sandwich variance is not to be trusted.
FEWEST_MEMBERS = 5


class ClassMeans(NamedTuple):
    """One row per class and a column per variable."""

    means: Floats
    low: Floats
    high: Floats
    p_value: float
    """Of a Wald test that all the classes have the same means."""


def correction_weights(probabilities: Floats, assigned: Integers) -> Floats | None:
    """Each patient's unbiased stand-in for the indicators of their true class, if assignments can tell them apart."""
    classes = probabilities.shape[1]
    sizes = probabilities.sum(axis=0)
    if classes == 1 or sizes.min() < FEWEST_MEMBERS:
        return None
    assigned_given_true = probabilities.T @ np.eye(classes)[assigned] / sizes[:, None]
    if np.linalg.cond(assigned_given_true) > 100:
        return None
    return np.linalg.inv(assigned_given_true)[assigned]


def compare_classes(weights: Floats | None, variables: Floats) -> ClassMeans | None:
    if weights is None:
        return None
    (patients, classes) = weights.shape
    sizes = weights.sum(axis=0)
    means = weights.T @ variables / sizes[:, None]
    shares = (weights / sizes)[:, :, None]
    margin = Z_95 * np.sqrt(((shares * (variables[:, None] - means)) ** 2).sum(axis=0))
    # The test takes its variance under the null, so a class with no events does not look certain.
    contrasts = (shares[:, 1:] - shares[:, :1]) * (variables - variables.mean(axis=0))[:, None]
    terms = contrasts.reshape(patients, -1)
    values, vectors = np.linalg.eigh(terms.T @ terms)
    informative = values > 1e-10 * max(values.max(), 1e-20)
    statistic = ((terms.sum(axis=0) @ vectors[:, informative]) ** 2 / values[informative]).sum()
    p_value = float(chdtrc(informative.sum(), statistic)) if informative.any() and classes > 1 else np.nan
    return ClassMeans(means, means - margin, means + margin, p_value)
