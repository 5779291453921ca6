"""Standard errors that hold when the covariance has the wrong form.

They are Mancl and DeRouen's (CR3), with Bell and McCaffrey's degrees of freedom.
"""

import numpy as np

from moodcourse.analyses.treatment_effect.reml import Estimate, Likelihood
from moodcourse.arrays import Floats


class Sandwich:
    def __init__(self, at: Likelihood, predictors: Floats, outcomes: Floats) -> None:
        seen = np.isfinite(outcomes)
        self._at = at
        self._terms = predictors[:, at.design.predictor]
        self._residuals = np.where(seen, outcomes - predictors @ at.coefficients, 0)
        self._precisions = np.zeros((len(seen), *at.covariance.shape))
        for terms, attended, precision in zip(self._terms, seen, self._precisions, strict=True):
            own = terms * at.design.visits[attended]
            block = np.ix_(attended, attended)
            variances, axes = np.linalg.eigh(at.covariance[block] - own @ at.beta_covariance @ own.T)
            # Where a coefficient rests on this patient alone, their residuals do not vary.
            varies = variances > 1e-8 * at.covariance.max()
            precision[block] = axes[:, varies] / variances[varies] @ axes[:, varies].T

    def estimate(self, predictors: Floats, visit: int) -> Estimate:
        at = self._at
        visits = at.design.visits
        contrast = at.design.contrast(predictors, visit)
        # Leaving a patient out moves the estimate by these weights times their residuals.
        weights = np.einsum("nst,nt->ns", self._precisions, self._terms * (at.beta_covariance @ contrast) @ visits.T)
        moves = (weights * self._residuals).sum(axis=1)
        # Under the model, the moves have the covariance diag(own) − through_beta C through_beta'.
        own = (weights @ at.covariance * weights).sum(axis=1)
        through_beta = self._terms * (weights @ visits)
        shared = (through_beta @ at.beta_covariance * through_beta).sum(axis=1)
        products = at.beta_covariance @ through_beta.T @ through_beta
        df = (own - shared).sum() ** 2 / (own @ own - 2 * own @ shared + np.vdot(products, products.T))
        return Estimate(float(contrast @ at.beta), float(np.linalg.norm(moves)), float(df))
