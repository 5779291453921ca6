"""The k principal points of a normal distribution, and of a mixture of them."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from moodcourse.analyses.principal_points import kernels
from moodcourse.analyses.principal_points.draws import normal_draws
from moodcourse.arrays import Floats
from moodcourse.seeds import stream

STARTS = 40
# Candidates are refined on ever more lines, and ever fewer go on: (log₂ of the lines, candidates kept).
LLOYD_ROUNDS = ((6, 12), (8, 3))
LLOYD_ITERATIONS = 16
POLISH_ROUNDS = ((10, 1), (13, 1))
JUDGING_LINES = 14
# Candidates whose R² differ by less are taken for copies or mirror images of one solution.
SAME_R2 = 2e-5


class PrincipalPoints(NamedTuple):
    points: Floats
    shares: Floats
    r2: float


# For given points: the variance that they explain, and each cell's probability and first moment.
Moments = Callable[[Floats], tuple[float, Floats, Floats]]


def find_principal_points(spreads: Floats, k: int, variant: int = 0) -> PrincipalPoints:
    """For N(0, diag(spreads²)), largest spread first. Another `variant` uses other starts and lines."""
    unit = spreads / np.sqrt(spreads @ spreads)
    candidates = _starts(unit, k, variant)
    for log2_lines, kept in LLOYD_ROUNDS:
        lines = _lines(unit, log2_lines, 2 * variant)
        r2 = [kernels.lloyd(points, *lines, LLOYD_ITERATIONS) for points in candidates]
        candidates = _best_distinct(candidates, r2, kept)
    for log2_lines, kept in POLISH_ROUNDS:
        moments = _pooled([1.0], [_lines(unit, log2_lines, 2 * variant)])
        polished = [_polish(points, moments) for points in candidates]
        candidates = _best_distinct([points for points, _ in polished], [r2 for _, r2 in polished], kept)
    # R² is judged on lines that had no part in placing the points.
    judged, shares, _ = kernels.cell_moments(candidates[0], *_lines(unit, JUDGING_LINES, 2 * variant + 1))
    return PrincipalPoints(candidates[0] * np.sqrt(spreads @ spreads), shares, max(judged, 0.0))


def find_mixture_points(shares: Floats, means: Floats, factors: Floats, k: int) -> PrincipalPoints:
    """For the mixture of N(mean, L L'). Its `shares` have a row for each class."""
    centre = shares @ means
    total = np.sqrt(shares @ (((means - centre) ** 2).sum(axis=1) + (factors**2).sum(axis=(1, 2)))) or 1.0
    centres = (means - centre) / total
    (axes, spreads, _) = np.linalg.svd(factors / total)

    def lines(log2_count: int, shift: int) -> list[tuple[Floats, Floats]]:
        own = (_lines(each, log2_count, shift) for each in spreads)
        return [
            (at + origins @ turn.T, turn @ along) for at, turn, (origins, along) in zip(centres, axes, own, strict=True)
        ]

    rng = stream(0, "principal points of a mixture", k)
    member = rng.choice(len(shares), (STARTS, k), p=shares)
    deviations = np.einsum("skab,skb->ska", factors[member] / total, rng.standard_normal((STARTS, k, len(centre))))
    candidates = list(centres[member] + 0.8 * deviations)
    for log2_lines, kept in (*LLOYD_ROUNDS, *POLISH_ROUNDS):
        moments = _pooled(list(shares), lines(log2_lines, 0))
        polished = [_polish(points, moments) for points in candidates]
        candidates = _best_distinct([points for points, _ in polished], [r2 for _, r2 in polished], kept)
    judged, cells, _ = zip(
        *(kernels.cell_moments(candidates[0], *each) for each in lines(JUDGING_LINES, 1)), strict=True
    )
    return PrincipalPoints(centre + total * candidates[0], shares[:, None] * cells, max(float(shares @ judged), 0.0))


def best_mirror_image(points: Floats, patients: Floats) -> Floats:
    """Reflecting a component leaves R² as it is. Take the reflection that lies nearest the patients."""
    extent = np.abs(points).max(axis=0)
    choices = [(1.0, -1.0) if width > 0.01 * extent.max() else (1.0,) for width in extent]
    images = [points * signs for signs in product(*choices)]
    halves = (points**2).sum(axis=1)[:, None] / 2
    closeness = [(image @ patients.T - halves).max(axis=0).sum() for image in images]
    return images[int(np.argmax(closeness))]


def _lines(unit: Floats, log2_count: int, shift: int) -> tuple[Floats, Floats]:
    """Lines along the first component, through draws of the others that have exactly the right covariance."""
    draws = normal_draws(log2_count, len(unit) - 1, shift)
    whitened = draws @ np.linalg.inv(np.linalg.cholesky(draws.T @ draws / len(draws))).T
    return np.column_stack([np.zeros(len(draws)), whitened * unit[1:]]), unit * np.eye(len(unit))[0]


def _starts(unit: Floats, k: int, variant: int) -> list[Floats]:
    """From points in a row along the first component to points spread over all of them."""
    starts = 0.8 * unit * stream(variant, "principal points", k).standard_normal((STARTS, k, len(unit)))
    starts[:, :, 1:] *= np.linspace(0, 1.5, STARTS)[:, None, None]
    # Evenly spaced points are much nearer the best row than random ones, which a few iterations would not fix.
    evenly = 3.4 * unit[0] * ((np.arange(k) + 0.5) / k - 0.5) * (k / 5) ** 0.3
    starts[::4, :, 0] = evenly
    return list(starts)


def _best_distinct(candidates: list[Floats], r2: list[float], kept: int) -> list[Floats]:
    chosen: list[int] = []
    for index in np.argsort(r2)[::-1]:
        if len(chosen) < kept and (not chosen or r2[chosen[-1]] - r2[index] > SAME_R2):
            chosen.append(index)
    return [candidates[index] for index in chosen]


def _pooled(shares: list[float], lines: list[tuple[Floats, Floats]]) -> Moments:
    def moments(points: Floats) -> tuple[float, Floats, Floats]:
        explained, mass, moment = zip(*(kernels.cell_moments(points, *each) for each in lines), strict=True)
        return float(np.dot(shares, explained)), np.dot(shares, mass), np.tensordot(shares, moment, 1)

    return moments


def _polish(start: Floats, moments: Moments) -> tuple[Floats, float]:
    # In these units a gradient step of 1 is a step of Lloyd's algorithm.
    stride = 1 / np.sqrt(moments(start)[1] + 1e-4)[:, None]

    def loss(step: Floats) -> tuple[float, Floats]:
        points = start + stride * step.reshape(start.shape)
        explained, mass, moment = moments(points)
        return -explained / 2, (stride * (mass[:, None] * points - moment)).ravel()

    options = {"gtol": 5e-6, "ftol": 1e-13, "maxcor": 20}
    result = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options)
    return start + stride * result.x.reshape(start.shape), -2 * float(result.fun)
