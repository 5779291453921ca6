"""The loops over groups of the random intercept. Rows are sorted by group, and `edges` says where each begins.

Numba's cache misses a change to a callee in another file, so all of these stay in this one.
"""

import numpy as np

from moodcourse.arrays import Floats, Integers
from moodcourse.compiled import callee, kernel

# Reached only when the groups themselves separate the outcome.
LARGEST_VARIANCE = 100.0


@callee
def _derivatives(odds: float, y: float, weight: float) -> tuple[float, float, float]:
    """A row's first derivative of the log-likelihood, and minus its second and third."""
    failure = 1 / (1 + odds)
    mean = odds * failure
    second = weight * mean * failure
    return weight * (y - mean), second, second * (failure - mean)


@callee
def _best_variance(variance: float, gradient: Floats, information: Floats, skew: Floats) -> float:
    """Fisher scoring, with each group's likelihood replaced by its quadratic approximation."""
    for _ in range(2):
        score = curvature = 0.0
        for group in range(len(gradient)):
            kept = 1 / (1 + variance * information[group])
            slope, precision = gradient[group] * kept, information[group] * kept
            score += slope**2 - precision - variance * kept**2 * skew[group] * slope
            curvature += precision**2
        variance = min(max(variance + score / max(curvature, 1e-30), 0.0), 2 * variance + 1, LARGEST_VARIANCE)
    return variance


@kernel
def step_groups(
    odds: Floats, y: Floats, weights: Floats, edges: Integers, pace: float,
    variance: Floats, effects: Floats, residuals: Floats,
) -> float:  # fmt: skip
    """Move each fit's variance and group effects towards their best, and return the longest move of an effect.

    `residuals` is filled with the derivatives of the profiled log-likelihood by the linear predictor.
    """
    groups = len(edges) - 1
    longest = 0.0
    gradient, information, skew = np.empty(groups), np.empty(groups), np.empty(groups)
    for fit in range(len(odds)):
        for group in range(groups):
            firsts = seconds = thirds = 0.0
            # An unsigned index cannot count from the end, so the loop runs on several rows at once.
            for row in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
                first, second, third = _derivatives(odds[fit, row], y[row], weights[fit, row])
                firsts, seconds, thirds = firsts + first, seconds + second, thirds + third
            gradient[group], information[group], skew[group] = firsts + seconds * effects[fit, group], seconds, thirds
        variance[fit] += pace * (_best_variance(variance[fit], gradient, information, skew) - variance[fit])
        for group in range(groups):
            spread = variance[fit] / (1 + variance[fit] * information[group])
            move = min(max(spread * gradient[group] - effects[fit, group], -1.0), 1.0)
            effects[fit, group] += pace * move
            longest = max(longest, abs(move))
            # The move is allowed for to first order; the other terms are the slope of the log-determinant.
            shift = move - spread**2 * skew[group] / 2
            for row in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
                first, second, third = _derivatives(odds[fit, row], y[row], weights[fit, row])
                residuals[fit, row] = first - second * shift - third * spread / 2
    return longest


@kernel
def group_totals(weights: Floats, x: Floats, edges: Integers) -> Floats:
    """Each group's weighted sum of the rows of x."""
    totals = np.zeros((len(edges) - 1, x.shape[1]))
    for group in range(len(totals)):
        for row in range(edges[group], edges[group + 1]):
            weight = weights[row]
            for term in range(x.shape[1]):
                totals[group, term] += weight * x[row, term]
    return totals
