"""What a mixture says of each patient's own curve, class by class."""

from dataclasses import replace

import numpy as np

from moodcourse.arrays import Floats
from moodcourse.data.courses import Courses
from moodcourse.trajectory import kernels
from moodcourse.trajectory.mixed_model import Posterior
from moodcourse.trajectory.mixture import Mixture


def class_posteriors(mixture: Mixture, courses: Courses) -> list[Posterior]:
    """For each class, of the coefficients of every patient's curve, supposing that they are in it."""
    design, found, posteriors = mixture.structure.design(courses), mixture.parameters, []
    pattern = design.pattern
    for at, mean in enumerate(found.means):
        factor = found.factors[at % len(found.factors)].copy()
        evidence, roots = kernels.condition(design.patterns, mean.copy(), factor[None], found.residuals.copy())
        roots = factor @ np.linalg.inv(roots).transpose(0, 2, 1)
        posteriors.append(
            Posterior(mean + np.einsum("iab,ib->ia", roots[pattern], evidence[design.position]), roots, pattern)
        )
    return posteriors


def class_likelihoods(mixture: Mixture, courses: Courses) -> Floats:
    """Of each patient's scores in each class, scaled to sum to 1."""
    even = replace(mixture.parameters, logits=np.zeros((mixture.classes - 1, 1)))
    return replace(mixture, parameters=even).probabilities(courses, np.zeros((len(courses), 0)))
