"""Fitted models and their predictions. Nothing here imports numba."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from moodcourse.arrays import Flags, Floats, Integers, ReadOnlyArrays


def averaged_probability(linear_predictor: ArrayLike, variance: float) -> Floats:
    """The logistic probability averaged over a normal intercept of this variance."""
    # An even grid stays exact at large variances, where Gauss-Hermite rules do not.
    nodes = np.linspace(-7, 7, 1 + 28 * int(1 + np.sqrt(variance)))
    density = np.exp(-(nodes**2) / 2)
    shifted = np.asarray(linear_predictor, dtype=float)[..., None] + np.sqrt(variance) * nodes
    return expit(shifted) @ (density / density.sum())


@dataclass(frozen=True)
class LinearFit(ReadOnlyArrays):
    intercept: float
    """0 in a Cox model."""
    coefficients: Floats
    """One for each column, on that column's own scale."""
    variance: float
    """Of the random intercept; 0 without one."""
    groups: tuple[str, ...]
    """The groups' names as text, sorted; empty with fewer than two."""
    group_effects: Floats

    def linear_predictor(self, x: ArrayLike) -> Floats:
        """With no offset and no group's intercept."""
        return self.intercept + np.asarray(x, dtype=float) @ self.coefficients


def probability_given(log_odds: Floats, effects: Floats, variance: float) -> Floats:
    """Of a binomial outcome, with each row's group effect. Where that is NaN, it is averaged over the effects."""
    return np.where(np.isnan(effects), averaged_probability(log_odds, variance), expit(log_odds + effects))


@dataclass(frozen=True)
class LassoFit(LinearFit):
    penalty: float
    deviance: float
    """Weighted, in the fitted rows, given the group effects."""
    converged: bool

    @property
    def selected(self) -> Integers:
        """Positions of the columns whose coefficient is not 0."""
        return np.flatnonzero(self.coefficients)


@dataclass(frozen=True)
class LassoPath:
    fits: tuple[LassoFit, ...]
    """From the largest penalty to the smallest."""

    @property
    def penalties(self) -> Floats:
        return np.array([fit.penalty for fit in self.fits])

    @property
    def coefficients(self) -> Floats:
        """One row per penalty."""
        return np.array([fit.coefficients for fit in self.fits])


@dataclass(frozen=True)
class CrossValidation(ReadOnlyArrays):
    path: LassoPath
    """Fitted to all rows. A fit counts as converged only if every fold's did too."""
    deviance: Floats
    """The mean held-out deviance at each penalty: glmnet's `cvm`."""
    standard_error: Floats
    """Of that mean, between folds: glmnet's `cvsd`."""
    out_of_fold: Floats
    """Each row's linear predictor at the best penalty, from the fit without its fold and with no group's intercept."""

    @property
    def best(self) -> int:
        """The position of the least deviance: glmnet's `lambda.min`."""
        return int(np.argmin(self.deviance))

    @property
    def fit(self) -> LassoFit:
        """The model of all rows at the best penalty."""
        return self.path.fits[self.best]


@dataclass(frozen=True)
class MixedLogistic(LinearFit):
    intercept_error: float
    standard_errors: Floats
    """NaN for an aliased term."""
    aliased: Flags
    """Terms that are constant or a combination of earlier ones. Their coefficient is 0."""
    separated: Flags
    """Terms with no finite estimate. A weak prior holds them, so their size and error are only indicative."""
    loglik: float
    """By the Laplace approximation."""
    converged: bool
