"""Nonlinear mixed models: Weibull, inverse Bateman and Weibull-plus-linear curves, fitted by FOCE."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.linalg import block_diag

from moodcourse.arrays import Floats, Integers, ReadOnlyArrays, offsets
from moodcourse.data.courses import Courses
from moodcourse.trajectory import nonlinear_kernels as kernels
from moodcourse.trajectory.likelihood import inverse_root
from moodcourse.trajectory.nonlinear_kernels import SLOTS
from moodcourse.trajectory.optimise import ascend

# A fit that does not converge starts again, with the first guess at the spreads multiplied by the next of these.
SPREADS_TRIED = (1.0, 0.3, 2.0)
ANCHORINGS = 2


@dataclass(frozen=True)
class Curve:
    code: int
    terms: tuple[str, ...]
    """The parameters, on the scales on which they are normal."""
    linear: tuple[int, ...]
    """The slots in which the curve is linear. The others are logarithms."""


CURVES = {
    "weibull": Curve(kernels.WEIBULL, ("A", "log td", "log b"), (0,)),
    "inverse_bateman": Curve(kernels.INVERSE_BATEMAN, ("A", "D", "log ke", "log(ka − ke)"), (0, 1)),
    "weibull_linear": Curve(kernels.WEIBULL_LINEAR, ("A", "log td", "log b", "h"), (0, 3)),
}


@dataclass(frozen=True, eq=False)
class NonlinearModel(ReadOnlyArrays):
    """Each patient's parameters are independent normal draws around their group's means."""

    curve: str
    means: Floats
    """One row per group, one column per term."""
    spreads: Floats
    """Standard deviations between patients."""
    residual_variance: float

    def individual(self, courses: Courses, group: Integers) -> Floats:
        """Each patient's most probable parameters."""
        modes = _Likelihood(self, courses, group).condition(self)[0]
        return self.means[group] + self.spreads * modes[:, : len(self.spreads)]


@dataclass(frozen=True, eq=False)
class NonlinearFit(ReadOnlyArrays):
    model: NonlinearModel
    standard_errors: Floats
    """Of the means, from the model linearised at each patient's mode."""
    loglik: float
    converged: bool


def curve_values(curve: str, parameters: Floats, weeks: Floats) -> Floats:
    """The curve at these weeks, for each row of parameters."""
    return kernels.curve_values(
        CURVES[curve].code, _padded(parameters), np.array(weeks, dtype=float), _logarithms(weeks)
    )


def fit_nonlinear(curve: str, courses: Courses, group: Integers, groups: int = 1) -> NonlinearFit:
    """`group` counts from 0, and each has its own means. Weeks must not be negative."""
    start = _starting_values(curve, courses, groups)
    fit = NonlinearFit(start, np.full(start.means.shape, np.nan), np.nan, converged=False)
    for factor in SPREADS_TRIED:
        # Degenerate data, such as scores without any noise, make a failed fit and not an error.
        with suppress(np.linalg.LinAlgError, FloatingPointError), np.errstate(invalid="raise", over="raise"):
            fit = _fit_from(replace(start, spreads=factor * start.spreads), courses, group)
        if fit.converged:
            break
    return fit


def _fit_from(start: NonlinearModel, courses: Courses, group: Integers) -> NonlinearFit:
    likelihood = _Likelihood(start, courses, group)
    model, loglik, converged = ascend(likelihood, start)
    # The likelihood jumps where a patient's search switches between two modes. Following the modes
    # that were reached, instead of searching from the mean, lets the climb go past such a point.
    for _ in range(ANCHORINGS):
        if not converged:
            likelihood = _Likelihood(start, courses, group, likelihood.condition(model)[0])
            model, loglik, converged = ascend(likelihood, model)
    # The ridge gives a term that the data leave open a huge error, in place of a singular matrix.
    covariance = np.linalg.inv(likelihood.information(model) + 1e-9 * np.eye(len(model.spreads)))
    return NonlinearFit(model, np.sqrt(np.abs(np.einsum("gii->gi", covariance))), loglik, converged)


class _Likelihood:
    """The vector holds the means, the spreads with either sign, and log σ²."""

    def __init__(self, like: NonlinearModel, courses: Courses, group: Integers, anchor: Floats | None = None) -> None:
        self._anchor = np.zeros((len(courses), SLOTS)) if anchor is None else anchor
        self._like = like
        self._terms = len(like.spreads)
        if (courses.weeks < 0).any() or ((group < 0) | (group >= len(like.means))).any():
            raise ValueError("Weeks must not be negative, and every patient's group must have means.")
        weeks = courses.weeks.copy()
        logs = _logarithms(courses.weeks)
        self._data = (offsets(courses.visit_counts), weeks, logs, courses.scores.copy(), group.astype(np.int64))

    def pack(self, parameters: NonlinearModel) -> Floats:
        return np.concatenate([parameters.means.ravel(), parameters.spreads, [np.log(parameters.residual_variance)]])

    def unpack(self, vector: Floats) -> NonlinearModel:
        size = self._like.means.size
        residual = float(np.exp(np.clip(vector[-1], -50, 50)))
        return NonlinearModel(
            self._like.curve, vector[:size].reshape(-1, self._terms), np.abs(vector[size:-1]), residual
        )

    def condition(self, model: NonlinearModel) -> tuple[Floats, Floats, Floats, Floats, float, Floats]:
        estimates = _padded(model.means), _padded(model.spreads), float(model.residual_variance)
        return kernels.condition(CURVES[model.curve].code, *self._data, *estimates, self._anchor)

    def __call__(self, vector: Floats) -> tuple[float, Floats]:
        q = self._terms
        _, loglik, mean_gradient, spread_gradient, residual_gradient, _ = self.condition(self.unpack(vector))
        signed_gradient = spread_gradient[:q] * np.sign(vector[-q - 1 : -1])
        return float(loglik.sum()), np.concatenate([mean_gradient[:, :q].ravel(), signed_gradient, [residual_gradient]])

    def information(self, parameters: NonlinearModel) -> Floats:
        return self.condition(parameters)[-1][:, : self._terms, : self._terms]

    def preconditioner(self, parameters: NonlinearModel) -> Floats:
        # Where the data say nothing of a term, a step is still no longer than its natural unit.
        units = np.ones(self._terms)
        units[list(CURVES[parameters.curve].linear)] = 25 * self._like.residual_variance
        information = self.information(parameters) + np.diag(1 / units)
        for_spreads = np.diag(information.sum(axis=0)) ** -0.5
        for_residual = np.sqrt(4 / len(self._data[1]))
        return block_diag(*map(inverse_root, information), np.diag(for_spreads), for_residual)


def _logarithms(weeks: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(weeks)


def _padded(values: Floats) -> Floats:
    slots = np.zeros((*values.shape[:-1], SLOTS))
    slots[..., : values.shape[-1]] = values
    return slots


def _starting_values(curve: str, courses: Courses, groups: int) -> NonlinearModel:
    """One curve for everyone: a grid over the two logarithms, with least squares for the linear terms."""
    terms = len(CURVES[curve].terms)
    linear = list(CURVES[curve].linear)
    logged = [slot for slot in range(terms) if slot not in linear]
    weeks, time, counts = np.unique(courses.weeks, return_inverse=True, return_counts=True)
    weights = np.sqrt(counts)
    observed = np.bincount(time, courses.scores) / counts
    if curve == "inverse_bateman":
        grid = product(np.array([0.2, 0.5, 1]) / weeks[-1], np.array([1, 2, 4, 8]) / weeks[-1])
    else:
        grid = product(np.array([0.25, 0.5, 0.75, 1, 2, 4]) * weeks[-1], np.array([0.7, 1, 1.4]))
    tried = []
    for point in grid:
        units = np.eye(terms)[linear]
        units[:, logged] = np.log(point)
        columns = curve_values(curve, units, weeks).T
        mean = units[0].copy()
        mean[linear] = np.linalg.lstsq(columns * weights[:, None], observed * weights)[0]
        tried.append((np.mean((courses.scores - (columns @ mean[linear])[time]) ** 2), mean, columns))
    variance, mean, columns = min(tried, key=lambda each: each[0])
    spreads = np.full(terms, 0.3)
    spreads[linear] = np.sqrt(variance / 4) / np.abs(columns).max(axis=0)
    return NonlinearModel(curve, np.tile(mean, (groups, 1)), spreads, max(variance / 3, 1e-6))
