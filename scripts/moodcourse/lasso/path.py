"""Lasso paths and their cross-validation, with glmnet's conventions. See docs/lasso.md."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from moodcourse.arrays import Floats
from moodcourse.lasso.fits import CrossValidation, LassoFit, LassoPath
from moodcourse.lasso.problem import Problem, checked_rows, require_information
from moodcourse.lasso.solver import Solver

TOLERANCE = 1e-6
"""A fit has converged when a step lowers the penalised deviance by less than this share of the null deviance."""
PATH_LENGTH = 100
PATIENCE = 10


def lasso_path(problem: Problem, penalties: ArrayLike | None = None, tolerance: float = TOLERANCE) -> LassoPath:
    """The fit at each penalty, from the largest down. The default penalties are glmnet's."""
    return LassoPath(tuple(_walk(Solver(problem, checked_rows(problem), None, tolerance), penalties)))


def lasso_at(problem: Problem, penalty: float, tolerance: float = TOLERANCE) -> LassoFit:
    """The fit at one penalty, as for selection frequencies."""
    return lasso_path(problem, [penalty], tolerance).fits[0]


def cross_validate(
    problem: Problem,
    folds: ArrayLike,
    penalties: ArrayLike | None = None,
    stop_early: bool = False,
    tolerance: float = TOLERANCE,
) -> CrossValidation:
    """The path of all rows, and its held-out deviance. `folds` holds one label per row: see `folds.draw_folds`.

    With `stop_early`, the path ends once the deviance is 10 penalties past its least value, more than a standard
    error above it, and still rising. That skips the largest models, which take most of the time.
    """
    rows = checked_rows(problem)
    if np.shape(folds) != np.shape(problem.x)[:1]:
        raise ValueError("folds must hold one label for each row.")
    labels, fold = np.unique(np.asarray(folds)[rows.position], return_inverse=True)
    if len(labels) < 2:
        raise ValueError("Cross-validation needs at least two folds.")
    for k in range(len(labels)):
        require_information(problem.outcome, rows.y[fold != k], " once one cross-validation fold is left out")
    solver, sizes = Solver(problem, rows, fold, tolerance), np.bincount(fold, rows.weights)
    fits, deviance, error = [], [], []
    for fit in _walk(solver, penalties):
        by_fold = solver.family.held_out(solver.family.with_effects(solver.eta), fold) / sizes
        fits.append(fit)
        deviance.append(float(by_fold @ sizes / sizes.sum()))
        error.append(float(np.sqrt((by_fold - deviance[-1]) ** 2 @ sizes / sizes.sum() / (len(sizes) - 1))))
        if stop_early and _is_past_minimum(deviance, error):
            break
    return CrossValidation(LassoPath(tuple(fits)), np.array(deviance), np.array(error))


def _is_past_minimum(deviance: list[float], error: list[float]) -> bool:
    best = int(np.argmin(deviance))
    far = len(deviance) - best > PATIENCE and deviance[-1] > deviance[best] + error[best]
    return far and bool((np.diff(deviance[-4:]) > 0).all())


def _default_penalties(solver: Solver) -> Floats:
    people, terms = solver.family.rows.x.shape
    largest = solver.largest_penalty()
    return largest * np.geomspace(1, 1e-2 if people < terms else 1e-4, PATH_LENGTH if largest else 1)


def _walk(solver: Solver, given: ArrayLike | None) -> Iterator[LassoFit]:
    penalties = _default_penalties(solver) if given is None else np.unique(np.asarray(given, dtype=float))[::-1]
    if not (len(penalties) and np.isfinite(penalties).all() and penalties[-1] >= 0):
        raise ValueError("Penalties must be finite numbers, 0 or more.")
    family, explained = solver.family, []
    for penalty in penalties.tolist():
        converged = solver.solve(penalty)
        intercept, coefficients = solver.design.original(solver.point[0])
        deviance = family.deviance(family.with_effects(solver.eta))
        yield LassoFit(
            intercept=intercept if family.has_intercept else 0.0,
            coefficients=coefficients,
            variance=float(family.variance[0]),
            groups=family.rows.labels,
            group_effects=family.group_effects[0],
            penalty=penalty,
            deviance=deviance,
            converged=converged,
        )
        explained.append(1 - deviance / solver.null_deviance if solver.null_deviance > 0 else 1.0)
        may_end = given is None and len(explained) >= 5
        if may_end and (explained[-1] > family.most_explained or family.has_levelled(explained)):
            return
