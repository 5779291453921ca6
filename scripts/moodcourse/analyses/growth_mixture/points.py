"""The principal points of a fitted mixture: the k curves that best represent it, whatever its classes mean."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.analyses.principal_points.draws import normal_draws
from moodcourse.analyses.principal_points.kernels import cell_probabilities
from moodcourse.analyses.principal_points.partition import LOG2_POSTERIOR_DRAWS, course_labels, long_curves
from moodcourse.analyses.principal_points.search import find_mixture_points
from moodcourse.data.dataset import KEY
from moodcourse.trajectory.individual import class_posteriors


class MixturePoints(NamedTuple):
    points: pd.DataFrame
    curves: pd.DataFrame
    assignments: pd.DataFrame


def mixture_points(model: ClassModel, sample: Sample, k: int) -> MixturePoints:
    """Groups are numbered from the lowest to the highest score at the end of the study period."""
    mixture, found, basis = model.mixture, model.mixture.parameters, model.mixture.structure.basis
    assert basis is not None
    shares = mixture.priors(sample.columns).mean(axis=0)
    factors = found.factors[np.arange(mixture.classes) % len(found.factors)]
    points, cells, r2 = find_mixture_points(shares, found.means, factors, k)
    ends = points @ basis(np.array([basis.first_week, basis.period_end])).T
    order = np.argsort(ends[:, 1])
    points, cells, labels = points[order], cells[:, order], course_labels(ends[order], model.scale)

    draws, centre = np.ascontiguousarray(normal_draws(LOG2_POSTERIOR_DRAWS, basis.size).T), shares @ found.means
    probabilities = np.zeros((len(sample), k))
    for in_class, (means, roots, pattern) in zip(
        model.probabilities(sample).T, class_posteriors(mixture, sample.courses), strict=True
    ):
        probabilities += in_class[:, None] * cell_probabilities(points - centre, means - centre, roots, pattern, draws)
    groups, mass = probabilities.argmax(axis=1), cells.sum(axis=0)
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
