"""The principal points of a fitted mixture: the k curves that best represent it, whatever its classes mean."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.model import FittedGrowthMixture
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.analyses.growth_mixture.tables import POINT_ASSIGNMENTS, POINTS
from moodcourse.analyses.principal_points.draws import normal_draws
from moodcourse.analyses.principal_points.kernels import cell_probabilities
from moodcourse.analyses.principal_points.model import LOG2_POSTERIOR_DRAWS
from moodcourse.analyses.principal_points.points import long_curves
from moodcourse.analyses.principal_points.search import find_mixture_points
from moodcourse.analyses.tables import POINT_CURVES
from moodcourse.arrays import Floats
from moodcourse.data.dataset import KEY
from moodcourse.reporting.formats import course_labels


class MixturePoints(NamedTuple):
    points: pd.DataFrame
    curves: pd.DataFrame
    assignments: pd.DataFrame


NO_POINTS = MixturePoints(POINTS.frame(), POINT_CURVES.frame(), POINT_ASSIGNMENTS.frame())


def mixture_points(model: FittedGrowthMixture, sample: Sample, k: int) -> MixturePoints:
    """Groups are numbered from the lowest to the highest score at the end of the study period.

    There are none without random effects, or where a class or an arm has no curve for the whole period.
    """
    mixture, basis = model.mixture, model.mixture.structure.basis
    assert basis is not None
    if (
        not k
        or not mixture.factors.size
        or min(*model.classes.ends, *sample.arm_ends.values()) < model.classes.ends.max()
    ):
        return NO_POINTS
    shares, means, factors = _normal_parts(model, sample)
    points, cells, r2 = find_mixture_points(shares, means, factors, k)
    cells = cells.reshape(-1, mixture.classes, k).sum(axis=0)
    ends = points @ basis(np.array([basis.first_week, basis.period_end])).T
    order = np.argsort(ends[:, 1])
    points = points[order]
    cells = cells[:, order]
    labels = course_labels(ends[order], model.scale)

    draws = np.ascontiguousarray(normal_draws(LOG2_POSTERIOR_DRAWS, basis.size).T)
    centre = shares @ means
    probabilities = np.zeros((len(sample), k))
    for in_class, (curves, roots, pattern) in zip(
        model.probabilities(sample).T, mixture.posteriors(sample.courses, sample.columns), strict=True
    ):
        probabilities += in_class[:, None] * cell_probabilities(
            points - centre, curves - centre, _square(roots), pattern, draws
        )
    groups = probabilities.argmax(axis=1)
    mass = cells.sum(axis=0)
    table = pd.DataFrame(
        {"k": k, "group": range(1, k + 1), "label": labels, "share": mass, "n": np.bincount(groups, minlength=k)}
        | {f"from_class_{at}": each / np.where(mass > 0, mass, np.nan) for at, each in enumerate(cells, 1)}
        | {"r2": r2}
    )
    assigned = sample.subjects[KEY].assign(
        group=groups + 1,
        label=np.array(labels, dtype=object)[groups],
        probability=probabilities.max(axis=1).clip(max=1),
    )
    assigned.insert(0, "dataset", sample.about.name)
    return MixturePoints(table, long_curves(points @ basis(basis.grid()).T, basis.grid(), k=k), assigned)


def _normal_parts(model: FittedGrowthMixture, sample: Sample) -> tuple[Floats, Floats, Floats]:
    """The share, mean and root of the covariance of each class, arm by arm if the arm acts on the curves.

    What other covariates add to the curves is taken to be normal.
    """
    mixture = model.mixture
    priors = mixture.priors(sample.columns)
    shifts = mixture.shifts(sample.columns)
    by_arm = set(model.covariates.columns_of(["arm"])) & set(mixture.structure.curve_columns)
    shares, means, factors = [], [], []
    for members in sample.arms.values() if by_arm else [np.arange(len(sample))]:
        for weights, mean, factor in zip(
            priors[members].T + 1e-12, mixture.parameters.means, mixture.factors, strict=True
        ):
            centre = weights @ shifts[members] / weights.sum()
            spread = (shifts[members] - centre) * np.sqrt(weights / weights.sum())[:, None]
            shares.append(weights.sum() / len(sample))
            means.append(mean + centre)
            factors.append(_square(np.linalg.qr(np.vstack([factor.T, spread])).R.T))
    return np.array(shares) / sum(shares), np.array(means), np.array(factors)


def _square(roots: Floats) -> Floats:
    """With columns of zeros for the directions in which nobody varies."""
    return np.pad(roots, [*[(0, 0)] * (roots.ndim - 1), (0, roots.shape[-2] - roots.shape[-1])])
