"""The parameters of a mixture of linear mixed models, and its likelihood as a function of one vector."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from moodcourse.arrays import Floats, ReadOnlyArrays
from moodcourse.trajectory import kernels
from moodcourse.trajectory.design import Design
from moodcourse.trajectory.parameter_kernels import chain_rule, log_priors

LOG_2PI = float(np.log(2 * np.pi))


@dataclass(frozen=True, eq=False)
class Parameters(ReadOnlyArrays):
    means: Floats
    """β, one row per class."""
    factors: Floats
    """Lower-triangular L with D = L L': one for all classes, or one for each."""
    residuals: Floats
    """The variance of each residual group."""
    logits: Floats
    """Membership coefficients, one row per class but the last."""

    @property
    def count(self) -> int:
        covariances, q, _ = self.factors.shape
        return self.means.size + covariances * q * (q + 1) // 2 + self.residuals.size + self.logits.size


class Likelihood:
    """The vector holds β, the triangles of L, s with residual = floor + s², and the logits.

    None of them is bounded, and a variance on its boundary is an ordinary smooth maximum.
    With `diagonal`, the random effects are independent and the vector holds just the diagonal of L.
    """

    def __init__(self, design: Design, like: Parameters, reml: bool = False, diagonal: bool = False) -> None:
        if reml and len(like.means) > 1:
            raise ValueError("REML is defined for one class only.")
        self.design, self._like, self._reml = design, like, reml
        q = like.factors.shape[1]
        self._free = np.eye(q) if diagonal else np.tri(q)
        self._triangle = np.flatnonzero(np.broadcast_to(self._free, like.factors.shape))
        self._ends = np.cumsum([like.means.size, len(self._triangle), like.residuals.size]).tolist()
        self._posterior = np.ones((design.n_patients, len(like.means)))
        self._certain: Floats = np.zeros((like.means.shape[1], 0))

    def pack(self, parameters: Parameters) -> Floats:
        excess = np.sqrt(np.maximum(parameters.residuals - self.design.residual_floor, 0))
        triangles = parameters.factors.ravel()[self._triangle]
        return np.concatenate([parameters.means.ravel(), triangles, excess, parameters.logits.ravel()])

    def unpack(self, vector: Floats) -> Parameters:
        return Parameters(*self._split(vector))

    def __call__(self, vector: Floats) -> tuple[float, Floats]:
        """The log-likelihood and its gradient."""
        data, strata = self.design.patterns, self.design.strata
        means, factors, residuals, logits = self._split(vector)
        uncertainty, restriction = self._certain, 0.0
        if self._reml:
            uncertainty = inverse_root(kernels.information(data, data.fixed, factors, residuals))
            restriction = len(uncertainty) / 2 * LOG_2PI + np.log(uncertainty.diagonal()).sum()
        log_prior = log_priors(strata, logits)
        found = kernels.log_likelihood(data, means, factors, residuals, log_prior, uncertainty, self._posterior)
        excess = vector[self._ends[1] : self._ends[2]]
        return found[0] + restriction, chain_rule(*found[1:], factors, self._triangle, excess, strata, log_prior)

    def class_probabilities(self, parameters: Parameters) -> Floats:
        self(self.pack(parameters))
        return self._posterior[self.design.position]

    def preconditioner(self, parameters: Parameters) -> Floats:
        """A matrix S such that, near these parameters, the log-likelihood at S x falls like |x|² / 2."""
        data = self.design.patterns
        classes, covariances = len(parameters.means), len(parameters.factors)
        typical = (parameters.factors[:1].copy(), parameters.residuals.copy())
        for_means = inverse_root(kernels.information(data, data.fixed, *typical) / classes)
        for_columns = inverse_root(kernels.information(data, data.random, *typical) / covariances)
        rows, columns = np.nonzero(self._free)
        for_triangle = for_columns[rows[:, None], rows] * (columns[:, None] == columns)
        visits = np.bincount(data.residual_group, self.design.row_patients)
        strata = self.design.strata
        members = np.bincount(data.stratum)
        for_logits = inverse_root(strata.T @ (strata * members[:, None]) / (2 * classes))
        return _block_diagonal(
            *[for_means] * classes,
            *[for_triangle] * covariances,
            np.diag(np.sqrt(parameters.residuals / visits)),
            *[for_logits] * (classes - 1),
        )

    def _split(self, vector: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        like, (first, second, third) = self._like, self._ends
        factors = np.zeros(like.factors.size)
        factors[self._triangle] = vector[first:second]
        return (
            vector[:first].reshape(like.means.shape),
            factors.reshape(like.factors.shape),
            self.design.residual_floor + vector[second:third] ** 2,
            vector[third:].reshape(like.logits.shape),
        )


def _block_diagonal(*blocks: Floats) -> Floats:
    """SciPy's takes as long as ten evaluations of the likelihood."""
    ends = np.cumsum([len(block) for block in blocks])
    matrix = np.zeros((ends[-1], ends[-1]))
    for block, end in zip(blocks, ends.tolist(), strict=True):
        matrix[end - len(block) : end, end - len(block) : end] = block
    return matrix


def inverse_root(information: Floats) -> Floats:
    """Lower-triangular S with S S' the inverse of the matrix."""
    if not information.size:
        return information
    # LAPACK is called directly because NumPy's wrappers take several times as long on such small matrices.
    root, failed = lapack.dpotrf(information[::-1, ::-1])
    if failed:
        raise np.linalg.LinAlgError("The information is not positive definite.")
    return np.ascontiguousarray(lapack.dtrtri(root)[0][::-1, ::-1])
