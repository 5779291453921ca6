"""What a mixture says of each patient's own curve, class by class."""

from dataclasses import replace

import numpy as np

from moodcourse.arrays import Floats
from moodcourse.data.courses import Courses
from moodcourse.trajectory.mixed_model import Posterior
from moodcourse.trajectory.mixture import Mixture


def class_posteriors(mixture: Mixture, courses: Courses) -> list[Posterior]:
    """For each class, of the coefficients of every patient's curve, supposing that they are in it."""
    design, found, posteriors = mixture.structure.design(courses), mixture.parameters, []
    for at, mean in enumerate(found.means):
        factor = found.factors[at % len(found.factors)]
        effects = Posterior.given(design, mean, factor, found.residuals, factor)
        posteriors.append(effects._replace(means=mean + effects.means))
    return posteriors


def class_likelihoods(mixture: Mixture, courses: Courses) -> Floats:
    """Of each patient's scores in each class, scaled to sum to 1."""
    even = replace(mixture.parameters, logits=np.zeros((mixture.classes - 1, 1)))
    return replace(mixture, parameters=even).probabilities(courses, np.zeros((len(courses), 0)))
