"""The logistic likelihood with a normal intercept for each group, integrated out by Laplace's approximation.

With u the groups' modes, s the variance and S a group's sum of w μ (1 − μ), the log-likelihood is
ℓ(η + u) − Σ u² / 2s − Σ log(1 + s S) / 2. It is profiled: `residuals` first moves u and s to their best values.
"""

import numpy as np

from moodcourse.arrays import Floats
from moodcourse.lasso.families import Logistic, bounded_exp
from moodcourse.lasso.problem import Rows

# Reached only when the groups themselves separate the outcome.
LARGEST_VARIANCE = 100.0


class RandomIntercept(Logistic):
    """Rows are sorted by group."""

    def __init__(self, rows: Rows, weights: Floats, accuracy: float) -> None:
        super().__init__(rows, weights)
        self.lengths = np.bincount(rows.group)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.accuracy = accuracy

    def _sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1).astype(float)

    def _spread(self, values: Floats) -> Floats:
        return np.repeat(values.astype(self.weights.dtype), self.lengths, axis=-1)

    def _best_variance(self, pull: Floats, information: Floats, skew: Floats) -> Floats:
        """Fisher scoring, with each group's likelihood replaced by its quadratic approximation."""
        variance = self.variance[:, None]
        for _ in range(2):
            kept = 1 / (1 + variance * information)
            slope, precision = pull * kept, information * kept
            score = (slope**2 - precision - variance * kept**2 * skew * slope).sum(axis=1, keepdims=True)
            step = score / np.maximum((precision**2).sum(axis=1, keepdims=True), 1e-30)
            variance = (variance + step).clip(0, np.minimum(2 * variance + 1, LARGEST_VARIANCE))
        return variance[:, 0]

    def residuals(self, eta: Floats) -> Floats:
        for count in range(100):
            odds = bounded_exp(self.with_effects(eta))
            failure = 1 / (1 + odds)
            mean = odds * failure
            residuals = self.weights * (self.y - mean)
            second = self.weights * mean * failure
            third = second * (failure - mean)
            information, skew = self._sums(second), self._sums(third)
            pull = self._sums(residuals) + information * self.group_effects
            # Full steps can circle for ever when groups are tiny or nearly separated.
            pace = 1 if count < 8 else 0.3
            self.variance += pace * (self._best_variance(pull, information, skew) - self.variance)
            spread = self.variance[:, None] / (1 + self.variance[:, None] * information)
            move = np.clip(spread * pull - self.group_effects, -1, 1)
            self.group_effects = self.group_effects + pace * move
            if np.abs(move).max() < self.accuracy:
                break
        # The last move is allowed for to first order; the other terms are the slope of the log-determinant.
        residuals -= second * self._spread(move - spread**2 * skew / 2)
        residuals -= third * self._spread(spread / 2)
        return residuals

    def with_effects(self, eta: Floats) -> Floats:
        return eta + self._spread(self.group_effects)

    def absorbed(self, eta: Floats, fit: int, x: Floats) -> Floats:
        second, variance = self.curvature(eta, fit), self.variance[fit]
        runs = map(slice, self.starts, self.starts + self.lengths)
        totals = np.array([second[run] @ x[run] for run in runs])
        return totals * np.sqrt(variance / (1 + variance * self._sums(second)))[:, None]

    def integration_cost(self, eta: Floats) -> float:
        """What the first fit's log-likelihood loses to the group effects' prior and uncertainty."""
        variance, effects = self.variance[0], self.group_effects[0]
        if not variance:
            return 0.0
        return float((effects**2 / variance + np.log1p(variance * self._sums(self.curvature(eta[0], 0)))).sum() / 2)
