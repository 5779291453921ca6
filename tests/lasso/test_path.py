from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from moodcourse.errors import Refusal
from moodcourse.lasso.folds import draw_folds
from moodcourse.lasso.path import cross_validate, lasso_at, lasso_path
from moodcourse.lasso.problem import Binomial, Cox, Poisson, Problem
from support.lasso import FAMILIES, awkward_problem, laplace_loglik, probability_in, violation


def trials(seed, people, terms, spread, effects=(0.8, -0.6, 0.5)):
    rng = np.random.default_rng(seed)
    x, groups = rng.normal(size=(people, terms)) + rng.normal(size=(people, 1)) > 0, rng.integers(30, size=people)
    logit = x[:, : len(effects)] @ effects + rng.normal(0, spread, 30)[groups]
    return Problem(x, Binomial(rng.binomial(1, expit(logit))), groups=groups)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), shape=st.sampled_from([(30, 4), (40, 45), (200, 12)]))
def test_optimality_conditions_hold_along_the_path(family, seed, shape):
    problem = awkward_problem(family, seed, *shape)
    path = lasso_path(problem, tolerance=1e-12)
    assert all(fit.converged for fit in path.fits)
    assert max(violation(problem, fit) for fit in path.fits[:: 25 if family == "mixed" else 4]) < 1e-5


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=8)
@given(seed=st.integers(0, 10**6), share=st.floats(0.01, 1))
def test_one_penalty_is_solved_without_the_path(family, seed, share):
    problem = awkward_problem(family, seed, 150, 10)
    fit = lasso_at(problem, 0.2 * share)
    assert fit.converged and violation(problem, fit) < 1e-3


def test_the_variance_is_at_its_best_at_each_penalty():
    problem = trials(1, 600, 8, 0.7)
    for fit in lasso_path(problem).fits[::12]:
        eta = fit.linear_predictor(problem.x)
        low, found, high = (
            laplace_loglik(eta, problem.outcome.y, problem.groups, fit.variance * step) for step in (0.98, 1, 1.02)
        )
        assert found > max(low, high)


def test_mixed_lasso_is_the_plain_lasso_when_trials_do_not_differ():
    one = trials(2, 150, 8, 0)
    plain = Problem(np.tile(one.x, (4, 1)), Binomial(np.tile(one.outcome.y, 4)))
    mixed, folds = replace(plain, groups=np.arange(600) // 150), np.arange(600) % 5
    expected, found = cross_validate(plain, folds), cross_validate(mixed, folds)
    assert all(fit.variance == 0 for fit in found.path.fits)
    assert_allclose(found.path.coefficients, expected.path.coefficients, atol=1e-4)
    assert_allclose(found.deviance, expected.deviance, rtol=1e-5)


def test_planted_effects_and_the_variance_are_recovered():
    problem = trials(3, 6000, 40, 0.6)
    fit = cross_validate(problem, np.arange(6000) % 10, stop_early=True).fit
    assert_allclose(fit.coefficients[:3], [0.8, -0.6, 0.5], atol=0.25)
    assert np.abs(fit.coefficients[3:]).max() < 0.15
    assert 0.4 < np.sqrt(fit.variance) < 0.8


def test_mixed_cross_validation_is_separate_fits_scored_with_their_trials_intercepts():
    problem, folds, penalties = trials(4, 500, 6, 0.8), np.arange(500) % 4, [0.03, 0.01, 0.002]
    y, total = problem.outcome.y, np.zeros(3)
    for k in range(4):
        for i, fit in enumerate(lasso_path(replace(problem, weights=folds != k), penalties, 1e-12).fits):
            chance = probability_in(fit, problem.x, problem.groups)
            total[i] -= 2 * np.log(np.where(y, chance, 1 - chance))[folds == k].sum()
    assert_allclose(cross_validate(problem, folds, penalties).deviance, total / 500, rtol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_stopping_early_shortens_the_path_and_keeps_the_choice(seed):
    problem, folds = trials(seed, 500, 60, 0.4), np.arange(500) % 5
    whole, short = cross_validate(problem, folds), cross_validate(problem, folds, stop_early=True)
    assert short.best + 10 < len(short.deviance) < len(whole.deviance)
    assert_array_equal(short.fit.coefficients, whole.fit.coefficients)


@pytest.mark.parametrize("seed", range(3))
def test_stopping_early_waits_for_a_second_dip(seed):
    rng = np.random.default_rng(seed)
    x, folds = rng.normal(size=(1000, 50)), np.arange(1000) % 5
    y = rng.binomial(1, expit(2 * x[:, 1]))
    x[:, 1] = x[:, 0] + 0.01 * x[:, 1]
    whole, short = (cross_validate(Problem(x, Binomial(y)), folds, 0.1 * 0.85 ** np.arange(60), s) for s in (0, 1))
    assert whole.deviance[25] > whole.deviance[0] + whole.standard_error[0]
    assert short.best == whole.best > 25


@pytest.mark.parametrize("family", FAMILIES)
def test_whole_weights_are_repeated_rows(family):
    problem = awkward_problem(family, 5, 120, 3)
    problem, counts = replace(problem, x=problem.x[:, :3]), np.random.default_rng(5).poisson(1, 120)
    rows = np.repeat(np.arange(120), counts)
    outcome = type(problem.outcome)(*(column[rows] for column in vars(problem.outcome).values()))
    groups = problem.groups[rows] if family == "mixed" else None
    repeated = Problem(problem.x[rows], outcome, None, problem.offset[rows], problem.unpenalised, groups)
    expected, found = lasso_at(repeated, 0.01, 1e-13), lasso_at(replace(problem, weights=counts), 0.01, 1e-13)
    assert_allclose(found.coefficients, expected.coefficients, rtol=1e-5)


def test_of_two_equal_columns_only_the_first_enters():
    problem = trials(6, 800, 5, 0)
    path = lasso_path(replace(problem, x=np.column_stack([problem.x, problem.x[:, 0], ~problem.x[:, 1]])))
    assert path.coefficients[-1, :2].all() and not path.coefficients[:, 5:].any()


@pytest.mark.parametrize("x", [np.empty((40, 0)), np.full((40, 2), 0.1)])
def test_with_nothing_to_select_the_path_is_the_intercept(x):
    result = cross_validate(Problem(x, Binomial(np.arange(40) < 10)), np.arange(40) % 4)
    assert len(result.deviance) == 1 and not len(result.fit.selected)
    assert_allclose(expit(result.fit.linear_predictor(x)), 0.25, rtol=1e-5)


def test_eight_events_in_500_people_are_cross_validated():
    x, event = np.random.default_rng(7).random((500, 40)) < 0.2, np.arange(500) < 8
    for outcome in Binomial(event), Poisson(event), Cox(np.arange(500) % 9, event):
        result = cross_validate(Problem(x, outcome), draw_folds(event, 10, 7))
        assert result.fit.converged and np.isfinite(result.deviance).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"x": [[0], [1], [np.nan], [1]]}, "predictor is missing or infinite in 1 rows"),
        ({"outcome": Binomial([1, 2, 1, 2])}, "coded 0 or 1"),
        ({"outcome": Binomial([0, 0, 0, 0])}, "no events, so"),
        ({"outcome": Binomial([1, 1, 1, 1])}, "Everyone has the outcome"),
        ({"outcome": Binomial([1, 0, 0, 0])}, "no events once one cross-validation fold is left out"),
        ({"outcome": Poisson([1, -1, 0, 2])}, "outcome is negative"),
        ({"outcome": Cox([1, -1, 0, 2], [1, 1, 1, 0])}, "survival time is negative"),
        ({"weights": [1, 1, -1, 1]}, "weight is negative"),
        ({"weights": [0, 0, 0, 0]}, "no events"),
        ({"offset": [0, 0, -np.inf, 0]}, "offset is missing or infinite"),
        ({"groups": ["a", None, "b", "b"]}, "trial is missing"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(Refusal, match=message):
        cross_validate(replace(Problem([[0], [1], [0], [1]], Binomial([0, 0, 1, 1])), **changes), [0, 1, 0, 1])


def test_out_of_fold_predictors_are_those_of_fits_without_the_fold():
    rng = np.random.default_rng(8)
    x = rng.normal(size=(300, 6))
    y = rng.random(300) < 1 / (1 + np.exp(-x[:, 0]))
    groups = rng.integers(0, 4, 300)
    folds = np.arange(300) % 3
    validated = cross_validate(Problem(x, Binomial(y), groups=groups), folds, tolerance=1e-10)
    others = Problem(x, Binomial(y), weights=folds != 1, groups=groups)
    expected = lasso_at(others, validated.fit.penalty, 1e-10).linear_predictor(x[folds == 1])
    assert validated.out_of_fold[folds == 1] == pytest.approx(expected, abs=0.01)
