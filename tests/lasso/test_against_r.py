"""Stored answers of glmnet, lme4 and glmmLasso: see tests/reference/lasso.R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from moodcourse.lasso.path import TOLERANCE, cross_validate, lasso_at, lasso_path
from moodcourse.lasso.problem import Binomial, Cox, Poisson, Problem
from moodcourse.lasso.refit import fit_mixed_logistic
from support.data import fixture_table, r_answers
from support.lasso import laplace_loglik, probability_in

DATA, R = fixture_table("lasso"), r_answers("lasso")
X = DATA.filter(regex="^x")
OUTCOMES = {"binomial": Binomial(DATA.y), "poisson": Poisson(DATA["count"]), "cox": Cox(DATA.time, DATA.event)}
MIXED = Problem(X, Binomial(DATA.y), groups=DATA.trial)

each_path = pytest.mark.parametrize(
    "case",
    R["paths"],
    ids=lambda case: case["family"] + "-weighted" * case["weighted"] + "-adjusted" * case["adjusted"],
)


def problem_of(case):
    adjusted = {"offset": DATA.offset, "unpenalised": [1, 7]} if case["adjusted"] else {}
    return Problem(X, OUTCOMES[case["family"]], DATA.weight if case["weighted"] else None, **adjusted)


def estimates(fit):
    return np.append(fit.intercept, fit.coefficients)


def test_the_fixture_has_times_of_zero_and_a_term_that_is_constant_in_one_fold():
    assert DATA.event[DATA.time == 0].any()
    assert X.x12.any() and not X.x12[DATA.fold != 0].any()


@each_path
def test_default_penalties_are_glmnets(case):
    expected = case["largest"] * np.geomspace(1, 1e-4, 100)[: case["length"]]
    path = lasso_path(problem_of(case))
    assert_allclose(path.penalties, expected, rtol=1e-5)
    assert set(path.fits[0].selected) == set(problem_of(case).unpenalised)


@each_path
@pytest.mark.parametrize(
    ("tolerance", "coefficient_gap", "deviance_gap"), [(TOLERANCE, 1e-3, 1e-4), (1e-13, 1e-6, 1e-7)]
)
def test_coefficients_and_cross_validated_deviance_are_glmnets(case, tolerance, coefficient_gap, deviance_gap):
    result = cross_validate(problem_of(case), DATA.fold, case["penalties"], tolerance=tolerance)
    assert_allclose(result.path.coefficients, case["coefficients"], atol=coefficient_gap)
    assert_allclose([fit.intercept for fit in result.path.fits], case.get("intercepts") or 0, atol=coefficient_gap)
    assert_allclose(result.deviance, case["cvm"], rtol=deviance_gap)
    assert_allclose(result.standard_error, case["cvsd"], rtol=30 * deviance_gap)
    assert result.fit.penalty == case["best"]


@pytest.mark.parametrize(
    ("name", "y", "weights"),
    [("mixed", DATA.y, None), ("weighted", DATA.y, DATA.copies), ("level", DATA.level_y, None)],
)
def test_refit_is_glmers(name, y, weights):
    fit, expected = fit_mixed_logistic(X, y, DATA.trial, weights), R["refits"][name]
    errors = np.append(fit.intercept_error, fit.standard_errors)
    assert fit.converged and not fit.separated.any()
    assert fit.loglik == pytest.approx(expected["loglik"], abs=1e-5)
    assert fit.variance == pytest.approx(expected["variance"], abs=1e-4)
    assert_allclose(estimates(fit), expected["estimates"], atol=1e-4)
    assert_allclose(errors, expected["errors"], rtol=1e-4)
    assert_allclose(errors, expected.get("hessian_errors") or expected["errors"], rtol=0.01)
    assert_allclose(fit.group_effects, np.array(expected["effects"])[np.array(fit.groups, int)], atol=1e-4)
    assert_allclose(probability_in(fit, X, DATA.trial)[:20], expected["fitted"], atol=1e-4)


@pytest.mark.parametrize("groups", [None, ["only"] * len(DATA)])
def test_refit_of_one_trial_is_glms(groups):
    fit, expected = fit_mixed_logistic(X, DATA.y, groups), R["refits"]["plain"]
    assert (fit.variance, fit.groups) == (0, ())
    assert fit.loglik == pytest.approx(expected["loglik"], abs=1e-6)
    assert_allclose(estimates(fit), expected["estimates"], atol=1e-4)
    assert_allclose(np.append(fit.intercept_error, fit.standard_errors), expected["errors"], rtol=1e-4)


def test_mixed_lasso_tends_to_glmer_as_the_penalty_vanishes():
    expected, fits = R["refits"]["mixed"], lasso_path(MIXED, [1e-2, 1e-3, 1e-4, 1e-5, 0], 1e-12).fits
    gaps = [np.abs(estimates(fit) - expected["estimates"]).max() for fit in fits]
    assert (np.diff(gaps) < 0).all() and gaps[-1] < 1e-4
    assert fits[-1].variance == pytest.approx(expected["variance"], abs=1e-4)


@pytest.mark.parametrize("theirs", R["selections"], ids=lambda theirs: str(theirs["penalty"]))
def test_mixed_lasso_reaches_a_better_optimum_than_glmmlasso(theirs):
    def objective(estimates, variance):
        loglik = laplace_loglik(estimates[0] + X @ estimates[1:], DATA.y, DATA.trial, variance)
        return -loglik / len(X) + theirs["penalty"] * np.abs(estimates[1:]) @ X.std(ddof=0)

    fit = lasso_at(MIXED, theirs["penalty"])
    assert objective(estimates(fit), fit.variance) < objective(np.array(theirs["estimates"]), fit.variance)
    assert objective(estimates(fit), fit.variance) < objective(np.array(theirs["estimates"]), theirs["variance"])
