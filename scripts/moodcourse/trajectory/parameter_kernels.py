"""From the optimiser's parameters to the likelihood's priors, and from its derivatives back."""

import math

import numpy as np

from moodcourse.arrays import Floats, Integers
from moodcourse.compiled import kernel


@kernel
def log_priors(membership: Floats, logits: Floats) -> Floats:
    """Log class probabilities for each row of a membership design. The last class is the reference."""
    classes = len(logits) + 1
    odds = np.zeros((len(membership), classes))
    for row in range(len(membership)):
        largest, total = 0.0, 0.0
        for k in range(classes - 1):
            for term in range(membership.shape[1]):
                odds[row, k] += membership[row, term] * logits[k, term]
            largest = max(largest, odds[row, k])
        for k in range(classes):
            total += math.exp(odds[row, k] - largest)
        for k in range(classes):
            odds[row, k] -= largest + math.log(total)
    return odds


@kernel
def with_effects(means: Floats, effects: Floats) -> Floats:
    """Each class's coefficients of X: its own β, then the effects that all classes share."""
    classes, terms = means.shape
    coefficients = np.empty((classes, terms + len(effects)))
    for k in range(classes):
        for column in range(terms + len(effects)):
            coefficients[k, column] = means[k, column] if column < terms else effects[column - terms]
    return coefficients


@kernel
def chain_rule(
    mean_gradient: Floats, covariance_gradient: Floats, residual_gradient: Floats, prior_gradient: Floats,
    n_effects: int,
    factors: Floats, free: Integers, excess: Floats, strata: Floats, log_prior: Floats,
) -> Floats:  # fmt: skip
    """The derivatives of `log_likelihood` carried on to β, δ, the `free` entries of L, s and the logits, end to end."""
    classes = len(mean_gradient)
    p = mean_gradient.shape[1] - n_effects
    (_, q, rank), terms = factors.shape, strata.shape[1]
    gradient = np.zeros(classes * p + n_effects + len(free) + len(excess) + (classes - 1) * terms)
    for k in range(classes):
        for column in range(p):
            gradient[k * p + column] = mean_gradient[k, column]
        for effect in range(n_effects):
            gradient[classes * p + effect] += mean_gradient[k, p + effect]
    at = classes * p + n_effects
    for entry in free:
        v, row, column = entry // (q * rank), entry // rank % q, entry % rank
        for b in range(q):
            gradient[at] += 2 * covariance_gradient[v, row, b] * factors[v, b, column]
        at += 1
    for group in range(len(excess)):
        gradient[at] = 2 * residual_gradient[group] * excess[group]
        at += 1
    for stratum in range(len(strata)):
        patients = 0.0
        for k in range(classes):
            patients += prior_gradient[stratum, k]
        for k in range(classes - 1):
            surplus = prior_gradient[stratum, k] - patients * math.exp(log_prior[stratum, k])
            for term in range(terms):
                gradient[at + k * terms + term] += surplus * strata[stratum, term]
    return gradient
