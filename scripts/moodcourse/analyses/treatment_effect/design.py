"""The data of a repeated-measures model, as sums of products for each pattern of attendance.

There are m predictors, T visits, G patterns and p coefficients. Nothing here grows with the number of patients.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from moodcourse.arrays import Flags, Floats, Integers, independent_columns


@dataclass(frozen=True, eq=False)
class Design:
    seen: Flags
    """G × T."""
    products: Floats
    """G × (m + T) × (m + T): the sums of v v', with v a patient's predictors and then outcomes, 0 where missed."""
    predictor: Integers
    """The predictor that each coefficient multiplies. The first predictor is the intercept."""
    visits: Floats
    """T × p: 1 at the visits where each coefficient acts."""

    @classmethod
    def build(cls, predictors: Floats, outcomes: Floats, by_visit: int) -> tuple["Design", Integers]:
        """With each patient's pattern. The first `by_visit` predictors have a coefficient at every visit."""
        seen = np.isfinite(outcomes)
        count = seen.shape[1]
        _, example, pattern = np.unique(seen @ (1 << np.arange(count)), return_index=True, return_inverse=True)
        rows = np.hstack([predictors, np.where(seen, outcomes, 0)])[np.argsort(pattern, kind="stable")]
        products = np.array([part.T @ part for part in np.split(rows, np.bincount(pattern).cumsum()[:-1])])
        common = np.arange(by_visit, predictors.shape[1])
        predictor = np.concatenate([np.repeat(np.arange(by_visit), count), common])
        visits = np.hstack([np.tile(np.eye(count), by_visit), np.ones((count, len(common)))])
        return cls(seen[example], products, predictor, visits), pattern

    @property
    def n_predictors(self) -> int:
        return self.products.shape[1] - self.seen.shape[1]

    @property
    def patients(self) -> Floats:
        """In each pattern."""
        return self.products[:, 0, 0]

    @cached_property
    def both_seen(self) -> Flags:
        return self.seen[:, :, None] & self.seen[:, None, :]

    @cached_property
    def predictor_products(self) -> Floats:
        """G × p × p."""
        return self.products.take(self.predictor, axis=1).take(self.predictor, axis=2)

    def information(self, weighted_visits: Floats) -> Floats:
        """X' W X, given W @ visits for each pattern."""
        return np.einsum("gab,gab->ab", self.predictor_products, self.visits.T @ weighted_visits)

    @cached_property
    def _unweighted(self) -> Floats:
        return self.information(self.seen[:, :, None] * self.visits)

    @cached_property
    def _kept(self) -> Integers:
        return independent_columns(self._unweighted)

    def identified(self) -> "Design":
        """Without the coefficients that follow from earlier ones."""
        if len(self._kept) == len(self.predictor):
            return self
        return replace(self, predictor=self.predictor[self._kept], visits=self.visits[:, self._kept])

    def contrast(self, predictors: Floats, visit: int) -> Floats:
        """The weights of the coefficients in the mean of a patient with these predictors."""
        return predictors[self.predictor] * self.visits[visit]

    def is_estimable(self, predictors: Floats, visit: int) -> bool:
        """Whether that mean is the same whichever coefficients `identified` drops."""
        if len(kept := self._kept) == len(self.predictor):
            return True
        aliases = np.linalg.solve(self._unweighted[np.ix_(kept, kept)], self._unweighted[kept])
        contrast = self.contrast(predictors, visit)
        return bool(np.allclose(contrast[kept] @ aliases, contrast, atol=1e-6))

    def without(self, pattern: int, predictors: Floats, outcomes: Floats) -> "Design":
        """An identified design without one patient, and without any coefficient that rested on them alone."""
        row = np.concatenate([predictors, np.where(self.seen[pattern], outcomes, 0)])
        products = self.products.copy()
        products[pattern] -= np.outer(row, row)
        reduced = replace(self, products=products)
        own = predictors[self.predictor] * self.visits[self.seen[pattern]]
        leverage = np.vdot(own @ self._unweighted_inverse, own)
        return reduced.identified() if leverage > 0.999 else reduced

    @cached_property
    def _unweighted_inverse(self) -> Floats:
        return np.linalg.inv(self._unweighted)
