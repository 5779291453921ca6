"""The exact minimum of a quadratic with an L1 penalty, by an active set whose Cholesky factor is kept up to date.

Products of items are so correlated that coordinate descent needs hundreds of sweeps; this needs one solve for each
term that enters or leaves. Numba's cache misses a change to a callee in another file, so all of these stay in this one.
"""

import math
from typing import NamedTuple

import numpy as np

from moodcourse.arrays import Flags, Floats, Integers
from moodcourse.compiled import callee, kernel


class Quadratics(NamedTuple):
    """One entry of each array per fit."""

    information: Floats
    factor: Floats
    """Upper triangular: R' R is the information of the active terms."""
    factored: Flags
    """False once the information has been replaced."""
    active: Integers
    size: Integers
    solution: Floats


@callee
def _subtract(target: Floats, multiple: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] -= multiple * source[i]


@callee
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@callee
def _solve_transposed(factor: Floats, size: int, vector: Floats) -> None:
    for i in range(size):
        vector[i] /= factor[i, i]
        _subtract(vector[i + 1 : size], vector[i], factor[i, i + 1 : size])


@callee
def _append(information: Floats, factor: Floats, active: Integers, size: int, ridge: float, work: Floats) -> None:
    """Extend the factor by the term active[size]."""
    row = information[active[size]]
    for i in range(size):
        work[i] = row[active[i]]
    _solve_transposed(factor, size, work)
    for i in range(size):
        factor[i, size] = work[i]
    diagonal = row[active[size]]
    factor[size, size] = math.sqrt(max(diagonal - _dot(work[:size], work[:size]), ridge * diagonal))


@callee
def _remove(factor: Floats, active: Integers, size: int, leaving: int) -> None:
    for i in range(size):
        for j in range(max(leaving, i - 1), size - 1):
            factor[i, j] = factor[i, j + 1]
    for i in range(leaving, size - 1):
        active[i] = active[i + 1]
        upper, lower = factor[i, i : size - 1], factor[i + 1, i : size - 1]
        length = math.sqrt(upper[0] ** 2 + lower[0] ** 2)
        cosine, sine = upper[0] / length, lower[0] / length
        for j in range(len(upper)):
            upper[j], lower[j] = cosine * upper[j] + sine * lower[j], cosine * lower[j] - sine * upper[j]


@callee
def _minimise(
    state: Quadratics, fit: int, point: Floats, score: Floats, penalty: Floats, negligible: float, ridge: float
) -> float:
    """Move a fit's solution to the b that minimises ½ d' H d − score' d + penalty' |b|, with d = b − point.

    Returns d' H d. A term stays out if it would gain less than `negligible`, so of two equal columns only one enters.
    """
    information, factor = state.information[fit], state.factor[fit]
    active, size, solution = state.active[fit], state.size[fit], state.solution[fit]
    terms = len(point)
    slope, sign, step = np.empty(terms), np.empty(terms), np.empty(terms)
    if not state.factored[fit]:
        for i in range(size):
            _append(information, factor, active, i, ridge, step)
        state.factored[fit] = True
    for j in range(terms):
        slope[j], sign[j] = score[j], np.sign(solution[j])
    for j in range(terms):
        if solution[j] != point[j]:
            _subtract(slope, solution[j] - point[j], information[j])
    is_active = np.zeros(terms, np.bool_)
    for i in range(size):
        is_active[active[i]] = True

    for _ in range(100 + 10 * terms):
        for i in range(size):
            step[i] = slope[active[i]] - penalty[active[i]] * sign[active[i]]
        _solve_transposed(factor, size, step)
        for i in range(size - 1, -1, -1):
            step[i] = (step[i] - _dot(factor[i, i + 1 : size], step[i + 1 : size])) / factor[i, i]
        share, leaving = 1.0, -1
        for i in range(size):
            j = active[i]
            if penalty[j] > 0 and step[i] * sign[j] < 0 and -solution[j] / step[i] <= share:
                share, leaving = -solution[j] / step[i], i
        for i in range(size):
            solution[active[i]] += share * step[i]
            _subtract(slope, share * step[i], information[active[i]])
        if leaving >= 0:
            solution[active[leaving]], is_active[active[leaving]] = 0.0, False
            _remove(factor, active, size, leaving)
            size -= 1
            continue

        furthest = 0.0
        for j in range(terms):
            furthest = max(furthest, abs(solution[j] - point[j]))
        gain, entering = negligible, -1
        for j in range(terms):
            # The ridge in the information must not be what breaks a tie between aliased terms.
            excess = abs(slope[j]) - penalty[j] - 2 * ridge * information[j, j] * furthest
            if excess > 0 and not is_active[j] and excess**2 > gain * information[j, j] * (1 + 1e-4):
                gain, entering = excess**2 / information[j, j], j
        if entering < 0:
            break
        active[size] = entering
        sign[entering] = np.sign(slope[entering])
        is_active[entering] = True
        _append(information, factor, active, size, ridge, step)
        size += 1

    state.size[fit] = size
    decrement = 0.0
    for j in range(terms):
        decrement += (solution[j] - point[j]) * (score[j] - slope[j])
    return decrement


@kernel
def minimise(
    state: Quadratics, points: Floats, scores: Floats, penalties: Floats, negligible: float, ridge: float
) -> Floats:
    """`_minimise` for every fit. With few terms, a call from Python costs more than the work."""
    decrements = np.empty(len(points))
    for fit in range(len(points)):
        decrements[fit] = _minimise(state, fit, points[fit], scores[fit], penalties[fit], negligible, ridge)
    return decrements
