"""The nonlinear mixed models against their formulas, nlme and a known truth."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import least_squares
from scipy.special import logsumexp
from scipy.stats import chi2, multivariate_normal, norm, qmc

from moodcourse.data.courses import Courses
from moodcourse.simulation.parametric_curves import GENERATORS, WEEKS, draw_curves
from moodcourse.trajectory.nonlinear import CURVES, NonlinearModel, _Likelihood, curve_values, fit_nonlinear
from support.data import courses_of, fixture_table, r_answers


def formula(curve, phi, t):
    if curve == "inverse_bateman":
        ke, ka = np.exp(phi[2]), np.exp(phi[2]) + np.exp(phi[3])
        return phi[0] - phi[1] * ka / (ka - ke) * (np.exp(-ke * t) - np.exp(-ka * t))
    return phi[0] * np.exp(-((t / np.exp(phi[1])) ** np.exp(phi[2]))) + (phi[3] * t if len(phi) > 3 else 0)


def fixture(curve):
    courses = courses_of(fixture_table("pca_model").query("curve == @curve"))
    answer = r_answers("pca_model")["curves"][curve]
    theirs = NonlinearModel(
        curve, np.array([answer["means"]]), np.array(answer["spreads"]), answer["residual_variance"]
    )
    return courses, np.zeros(len(courses), dtype=np.int64), theirs, answer


def foce(model, courses, group):
    likelihood = _Likelihood(model, courses, group)
    return likelihood(likelihood.pack(model))[0]


def integrated(model, courses):
    """The log-likelihood with no linearisation."""
    draws = qmc.MultivariateNormalQMC(np.zeros(len(model.spreads)), rng=0).random(2**15)
    curves = curve_values(model.curve, model.means + model.spreads * draws, WEEKS)
    scores, seen = np.zeros((2, len(courses), len(WEEKS)))
    at = courses.patient, np.searchsorted(WEEKS, courses.weeks)
    scores[at], seen[at] = courses.scores, 1
    exponent = (scores @ curves.T - seen @ curves.T**2 / 2) / model.residual_variance
    constant = norm.logpdf(courses.scores, 0, np.sqrt(model.residual_variance)).sum()
    return constant + (logsumexp(exponent, axis=1) - np.log(len(draws))).sum()


@pytest.mark.parametrize("curve", CURVES)
def test_the_likelihood_is_that_of_the_model_linearised_at_each_mode(curve):
    courses, group, model, _ = fixture(curve)
    courses, expected, sd = courses.take(np.arange(8)), 0, np.sqrt(model.residual_variance)
    for patient in range(8):
        t, y = (values[courses.patient == patient] for values in (courses.weeks, courses.scores))

        def misfit(u, t=t, y=y):
            return np.append((formula(curve, model.means[0] + model.spreads * u, t) - y) / sd, u)

        mode = least_squares(misfit, np.zeros(len(model.spreads)), "3-point", xtol=1e-14, ftol=1e-14, gtol=1e-14)
        slopes = mode.jac[: len(t)] * sd
        deviations = slopes @ mode.x - mode.fun[: len(t)] * sd
        expected += multivariate_normal.logpdf(deviations, cov=slopes @ slopes.T + sd**2 * np.eye(len(t)))
    assert foce(model, courses, group[:8]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("curve", CURVES)
def test_the_gradient_is_exact(curve):
    courses, _, model, _ = fixture(curve)
    model = replace(model, means=model.means + np.array([[0], [0.2]]))
    likelihood = _Likelihood(model, courses, np.arange(len(courses)) % 2)
    at = likelihood.pack(model)
    at[-2] *= -1
    numeric = [(likelihood(at + step)[0] - likelihood(at - step)[0]) / 2e-5 for step in 1e-5 * np.eye(len(at))]
    np.testing.assert_allclose(likelihood(at)[1], numeric, atol=1e-4)


def test_the_inverse_bateman_curve_has_its_limit_where_the_rates_meet():
    values = curve_values("inverse_bateman", np.array([[24, 18, np.log(0.3), gap] for gap in (-30, -800)]), WEEKS)
    np.testing.assert_allclose(values, np.tile(24 - 18 * 0.3 * WEEKS * np.exp(-0.3 * WEEKS), (2, 1)))


@pytest.mark.parametrize("curve", CURVES)
def test_at_the_estimates_of_nlme_we_get_its_likelihood_curves_and_errors(curve):
    courses, group, theirs, answer = fixture(curve)
    # nlme stops when its estimates move by less than 1e-5, with the modes a little short of theirs.
    assert foce(theirs, courses, group) == pytest.approx(answer["loglik"], abs=0.05)
    curves = curve_values(curve, theirs.individual(courses, group), WEEKS)
    fitted = curves[courses.patient, np.searchsorted(WEEKS, courses.weeks)]
    np.testing.assert_allclose(fitted[:60], answer["first_fitted"], atol=0.02)
    information = _Likelihood(theirs, courses, group).information(theirs)[0]
    np.testing.assert_allclose(np.sqrt(np.diag(np.linalg.inv(information))), answer["standard_errors"], rtol=0.01)


@pytest.mark.parametrize("curve", CURVES)
def test_our_estimates_are_near_those_of_nlme_and_better_by_the_exact_likelihood(curve):
    courses, group, theirs, answer = fixture(curve)
    fit = fit_nonlinear(curve, courses, group)
    assert fit.converged
    assert fit.loglik > answer["loglik"]
    assert integrated(fit.model, courses) > integrated(theirs, courses)
    # nlme's estimates lie in the 95% likelihood region around ours.
    parameters = 2 * len(theirs.spreads) + 1
    assert 2 * (fit.loglik - answer["loglik"]) < chi2.ppf(0.95, parameters)


@pytest.mark.parametrize("curve", CURVES)
def test_the_truth_is_recovered_where_the_approximation_is_good(curve):
    """FOCE becomes exact as the noise shrinks. validation/pca_model.py has its bias at realistic noise."""
    truth, rng, found = replace(GENERATORS[curve], residual_variance=0.01), np.random.default_rng(1), []
    for _ in range(20):
        scores = draw_curves(truth, 200, rng) + rng.normal(0, 0.1, (200, len(WEEKS)))
        courses = Courses(np.full(200, len(WEEKS)), np.tile(WEEKS, 200), scores.ravel())
        fit = fit_nonlinear(curve, courses, np.zeros(200, dtype=np.int64))
        assert fit.converged
        found.append([*fit.model.means[0], *fit.model.spreads, fit.model.residual_variance])
    bias = np.mean(found, axis=0) - [*truth.means[0], *truth.spreads, truth.residual_variance]
    assert (np.abs(bias) < 3 * np.std(found, axis=0, ddof=1) / np.sqrt(20)).all()


def test_scores_without_noise_make_a_failed_fit_and_no_error():
    courses = Courses(np.full(10, len(WEEKS)), np.tile(WEEKS, 10), np.full(10 * len(WEEKS), 5.0))
    assert not fit_nonlinear("inverse_bateman", courses, np.zeros(10, dtype=np.int64)).converged
