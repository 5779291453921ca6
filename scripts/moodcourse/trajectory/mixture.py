"""A mixture of linear mixed models with given parameters: its curves, its classes and its draws."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from moodcourse.arrays import Floats, Integers
from moodcourse.data.courses import Courses
from moodcourse.trajectory.likelihood import Likelihood, Parameters
from moodcourse.trajectory.parameter_kernels import log_priors
from moodcourse.trajectory.structure import Structure


@dataclass(frozen=True)
class Mixture:
    structure: Structure
    parameters: Parameters

    @property
    def classes(self) -> int:
        return len(self.parameters.means)

    def curves(self, weeks: Floats) -> Floats:
        """One row of mean scores per class."""
        return self.parameters.means @ self.structure.fixed(weeks).T

    def covariances(self, weeks: Floats) -> Floats:
        """For each class, the covariance of a patient's scores at these times."""
        loadings = self.structure.random(weeks) @ self.parameters.factors
        noise = np.diag(self.parameters.residuals[self.structure.residual_group(weeks)])
        return np.broadcast_to(loadings @ loadings.transpose(0, 2, 1) + noise, (self.classes, len(weeks), len(weeks)))

    def priors(self, membership: Floats) -> Floats:
        """Each patient's class probabilities before any score is seen."""
        design = np.column_stack([np.ones(len(membership)), membership])
        return np.exp(log_priors(np.ascontiguousarray(design), self.parameters.logits.copy()))

    def probabilities(self, courses: Courses, membership: Floats) -> Floats:
        """Each patient's class probabilities given their scores."""
        # The floor belongs to the training data; new patients must not move a fitted variance.
        design = replace(self.structure.design(courses, membership), residual_floor=0.0)
        return Likelihood(design, self.parameters).class_probabilities(self.parameters)

    def reordered(self, order: Integers) -> "Mixture":
        found = self.parameters
        odds = np.vstack([found.logits, np.zeros(found.logits.shape[1])])[order]
        factors = found.factors[order] if len(found.factors) > 1 else found.factors
        return replace(self, parameters=Parameters(found.means[order], factors, found.residuals, odds[:-1] - odds[-1]))

    def simulate(self, like: Courses, membership: Floats, rng: np.random.Generator) -> Courses:
        """New scores for the same patients at the same visits."""
        found, structure, patient = self.parameters, self.structure, like.patient
        member = (rng.random((len(like), 1)) > self.priors(membership).cumsum(axis=1)[:, :-1]).sum(axis=1)
        standard = rng.standard_normal((len(like), found.factors.shape[1]))
        effects = np.einsum("iab,ib->ia", found.factors[member % len(found.factors)], standard)
        expected = (structure.fixed(like.weeks) * found.means[member][patient]).sum(axis=1)
        expected += (structure.random(like.weeks) * effects[patient]).sum(axis=1)
        noise = np.sqrt(found.residuals[structure.residual_group(like.weeks)])
        return Courses(like.visit_counts, like.weeks, rng.normal(expected, noise))

    def to_json(self) -> dict[str, Any]:
        arrays = {name: value.tolist() for name, value in vars(self.parameters).items()}
        return {"structure": self.structure.to_json(), "membership_terms": self.parameters.logits.shape[1]} | arrays

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Mixture":
        structure = Structure.from_json(stored["structure"])
        q = structure.basis.size if structure.basis else 0
        means, factors, residuals, logits = (
            np.array(stored[name], dtype=float) for name in ("means", "factors", "residuals", "logits")
        )
        logits = logits.reshape(len(means) - 1, stored["membership_terms"])
        return cls(structure, Parameters(means, factors.reshape(len(factors), q, q), residuals, logits))
