import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.optimize import linprog
from scipy.special import expit
from scipy.stats import norm

from moodcourse.lasso.fits import averaged_probability
from moodcourse.lasso.refit import fit_mixed_logistic
from support.data import fixture_table
from support.lasso import laplace_loglik, probability_in

DATA = fixture_table("lasso")
X, Y, TRIAL = DATA[["x1", "x2", "x8"]].to_numpy(), DATA.y.to_numpy(), DATA.trial.to_numpy()


def test_later_aliased_terms_are_dropped_and_change_nothing():
    expected = fit_mixed_logistic(X, Y, TRIAL)
    fit = fit_mixed_logistic(np.column_stack([X, (X.sum(axis=1) - 5) / 3, 1 - X[:, 0], np.full(len(X), 0.1)]), Y, TRIAL)
    assert fit.aliased.tolist() == [False] * 3 + [True] * 3
    assert_allclose(fit.coefficients, [*expected.coefficients, 0, 0, 0])
    assert_allclose(fit.standard_errors, [*expected.standard_errors, np.nan, np.nan, np.nan])


@pytest.mark.parametrize("groups", [None, TRIAL])
def test_a_separating_term_is_named_and_held_and_the_rest_stand(groups):
    rare = (Y == 1) & (np.arange(len(Y)) < 12)
    fit = fit_mixed_logistic(np.column_stack([X, rare]), Y, groups)
    limit = fit_mixed_logistic(X, Y, groups, weights=~rare)
    assert fit.converged and fit.separated.tolist() == [False, False, False, True]
    assert 1 < fit.coefficients[3] < 5 and fit.standard_errors[3] < 2.5
    assert_allclose(fit.coefficients[:3], limit.coefficients, atol=0.02)


@given(seed=st.integers(0, 10**6), people=st.integers(15, 60), terms=st.integers(1, 12))
def test_separation_is_reported_exactly_when_a_linear_programme_finds_it(seed, people, terms):
    rng = np.random.default_rng(seed)
    x = np.where(np.arange(terms) % 2, rng.normal(size=(people, terms)), rng.random((people, terms)) < 0.2)
    y = np.append([0, 1], rng.binomial(1, expit(2 * x[2:, 0])))
    signed = np.column_stack([np.ones(people), x]) * (2 * y - 1)[:, None]
    margin = -linprog(-signed.sum(axis=0), -signed, np.zeros(people), bounds=(-1, 1)).fun
    fit = fit_mixed_logistic(x, y)
    assert fit.converged and fit.separated.any() == (margin > 1e-6)
    assert np.isfinite(fit.standard_errors[~fit.aliased]).all()


def test_trials_that_alone_decide_the_outcome_give_finite_predictions():
    y = TRIAL % 2
    fit = fit_mixed_logistic(X, y, TRIAL)
    assert fit.separated.all() and fit.variance > 50
    assert_allclose(probability_in(fit, X, TRIAL), y, atol=0.02)


def test_a_model_with_no_terms_has_the_textbook_likelihood():
    fit = fit_mixed_logistic(X[:, :0], Y, TRIAL)
    assert fit.variance > 0
    assert fit.loglik == pytest.approx(laplace_loglik(np.full(len(Y), fit.intercept), Y, TRIAL, fit.variance))


@pytest.mark.parametrize("variance", [0, 0.1, 2, 100])
def test_the_averaged_probability_is_the_integral(variance):
    etas = [-6, -1, 0, 2.5]
    expected = [quad(lambda z, eta: expit(eta + variance**0.5 * z) * norm.pdf(z), -9, 9, (eta,))[0] for eta in etas]
    assert_allclose(averaged_probability(etas, variance), expected, atol=1e-8)


def test_only_a_seen_trial_gets_its_own_intercept():
    fit = fit_mixed_logistic(X, Y, TRIAL)
    seen, unseen = probability_in(fit, X[:2], ["3", "new"])
    assert seen == pytest.approx(expit(fit.linear_predictor(X[0]) + fit.group_effects[fit.groups.index("3")]))
    assert unseen == pytest.approx(averaged_probability(fit.linear_predictor(X[1]), fit.variance))
    assert abs(unseen - 0.5) < abs(expit(fit.linear_predictor(X[1])) - 0.5)
