import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax, logsumexp
from scipy.stats import multivariate_normal

from moodcourse.data.courses import Courses
from moodcourse.trajectory.design import Design
from moodcourse.trajectory.likelihood import Likelihood, Parameters

shapes = {
    "seed": st.integers(0, 10**6),
    "classes": st.integers(1, 3),
    "shared": st.booleans(),
    "q": st.integers(0, 3),
    "own_days": st.booleans(),
}


class Problem:
    """Random data and parameters, with a covariate in the mean, one in the membership, and two residuals."""

    def __init__(self, seed, classes, shared, q, own_days):
        rng, n = np.random.default_rng(seed), 40
        seen = (rng.random((n, 4)) < 0.85) | (np.arange(4) == 0)
        weeks = np.arange(4.0) + own_days * rng.uniform(0, 0.4, (n, 4)) * (np.arange(4) > 0)
        self.courses = Courses.from_rows(np.nonzero(seen)[0], weeks[seen], rng.integers(0, 9, seen.sum()))
        self.covariate, self.membership = rng.integers(0, 2, (n, 1)) * 1.0, rng.integers(0, 3, (n, 1)) * 1.0
        self.random = lambda weeks: np.vander(weeks / 3, q, increasing=True)
        self.design = Design.build(
            self.courses,
            self.fixed,
            self.random,
            covariates=self.covariate,
            residual_group=lambda weeks: (weeks > 0).astype(int),
            membership=self.membership,
        )
        factors = np.tril(rng.standard_normal((1 if shared else classes, q, q)))
        factors[:, :, 2:] *= seed % 2  # singular half the time
        means, logits = rng.normal(2, 1, (classes, 4)), rng.standard_normal((classes - 1, 2))
        self.parameters = Parameters(means, factors, rng.uniform(2, 6, 2), logits)

    @staticmethod
    def fixed(weeks):
        return np.vander(weeks / 3, 2, increasing=True)

    def naive_joint(self):
        """log P(class) + log p(scores | class), one patient and class at a time."""
        found, joint = self.parameters, []
        for patient in range(len(self.courses)):
            one = self.courses.take(np.array([patient]))
            x, z = np.kron([1, *self.covariate[patient]], self.fixed(one.weeks)), self.random(one.weeks)
            row = log_softmax([*(found.logits @ [1, *self.membership[patient]]), 0])
            for k, mean in enumerate(found.means):
                loadings = z @ found.factors[k % len(found.factors)]
                covariance = loadings @ loadings.T + np.diag(found.residuals[(one.weeks > 0).astype(int)])
                row[k] += multivariate_normal.logpdf(one.scores, x @ mean, covariance)
            joint.append(row)
        return np.array(joint)


def assert_gradient_matches_differences(likelihood, vector):
    steps = 1e-5 * np.eye(len(vector))
    differences = [(likelihood(vector + step)[0] - likelihood(vector - step)[0]) / 2e-5 for step in steps]
    np.testing.assert_allclose(likelihood(vector)[1], differences, rtol=1e-5, atol=1e-5)


@given(**shapes)
def test_likelihood_and_class_probabilities_equal_the_naive_formula(**shape):
    problem = Problem(**shape)
    likelihood, joint = Likelihood(problem.design, problem.parameters), problem.naive_joint()
    assert likelihood(likelihood.pack(problem.parameters))[0] == pytest.approx(logsumexp(joint, axis=1).sum(), abs=1e-8)
    np.testing.assert_allclose(
        likelihood.class_probabilities(problem.parameters), np.exp(log_softmax(joint, axis=1)), atol=1e-10
    )


@given(**shapes)
def test_gradient_equals_finite_differences(**shape):
    problem = Problem(**shape)
    likelihood = Likelihood(problem.design, problem.parameters)
    assert_gradient_matches_differences(likelihood, likelihood.pack(problem.parameters))


@given(seed=shapes["seed"], q=shapes["q"], own_days=shapes["own_days"])
def test_restricted_gradient_equals_finite_differences(seed, q, own_days):
    problem = Problem(seed, 1, True, q, own_days)
    likelihood = Likelihood(problem.design, problem.parameters, reml=True)
    assert_gradient_matches_differences(likelihood, likelihood.pack(problem.parameters))
