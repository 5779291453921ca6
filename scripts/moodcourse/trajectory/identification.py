"""Whether the visit patterns can tell a model's parameters apart."""

import numpy as np

from moodcourse.arrays import Floats
from moodcourse.trajectory.basis import Unidentified
from moodcourse.trajectory.design import Design

# The commonest patterns settle the question; a million rare ones would only cost memory.
PATTERNS_EXAMINED = 2000


def identified_rank(design: Design) -> int:
    """The rank that the covariance D of the random effects can have. Raises Unidentified if no rank will do.

    With as many random effects as visits, D alone could match any covariance of the scores. One rank fewer and one
    residual variance match the same covariances, each in just one way.
    """
    fixed = design.patterns.fixed[:, : design.n_terms]
    q = design.patterns.random.shape[1]
    if _is_singular(fixed.T @ fixed):
        raise Unidentified("the visits are too few, or at too few distinct times, for the mean curve")
    if design.n_patients <= q + design.n_terms:
        raise Unidentified(f"{design.n_patients} patients are too few")
    gram = _covariance_gram(design)
    if not _is_singular(gram):
        return q
    one_residual = len(gram) == q * (q + 1) // 2 + 1
    if one_residual and q > 1 and not _is_singular(gram[:-1, :-1]):
        return q - 1
    raise Unidentified("the visits cannot separate the variation between patients from the residual")


def _covariance_gram(design: Design) -> Floats:
    """V is linear in D and the residual variances. These are the inner products of its derivatives."""
    data = design.patterns
    q = data.random.shape[1]
    groups = data.residual_group.max() + 1
    weight = np.diff(data.patient_start) * np.diff(data.row_start)
    examined = np.zeros(len(weight), dtype=bool)
    examined[np.argsort(-weight, kind="stable")[:PATTERNS_EXAMINED]] = True
    rows = np.repeat(examined, np.diff(data.row_start))
    z = data.random[rows]
    indicators = np.eye(groups)[data.residual_group[rows]]
    visits = np.diff(data.row_start)[examined]
    products = z[:, :, None] * z[:, None, :]
    grams = np.add.reduceat(products, np.cumsum(visits) - visits)

    a, b = np.tril_indices(q)
    pairs = np.tensordot(grams, grams, (0, 0))
    covariance_gradient = 2 * (pairs[a[:, None], a, b[:, None], b] + pairs[a[:, None], b, b[:, None], a])
    mixed = 2 * products[:, a, b].T @ indicators
    return np.block([[covariance_gradient, mixed], [mixed.T, indicators.T @ indicators]])


def _is_singular(gram: Floats) -> bool:
    lengths = np.sqrt(np.diag(gram))
    if lengths.min() <= 1e-10 * lengths.max():
        return True
    return bool(np.linalg.eigvalsh(gram / np.outer(lengths, lengths))[0] < 1e-12)
