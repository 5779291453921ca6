"""The PCA model against closed forms, the paper's appendix and lme4."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.stats import multivariate_normal

from moodcourse.analyses.pca_model.fit import Spectrum
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.simulation import components as truth
from moodcourse.simulation.parametric_curves import WEEKS
from moodcourse.trajectory.basis import Unidentified
from support.data import fixture_table, r_answers


def two_arms(patients, seed, skipped=0.1):
    rng = np.random.default_rng(seed)
    scores = truth.draw_scores(3, patients, rng)
    scores[rng.random(scores.shape) < skipped * (WEEKS > 0)] = np.nan
    return Panel(WEEKS, scores, np.arange(patients) % 2, 2)


@pytest.mark.parametrize("k", [1, 3, 7])
def test_on_complete_data_the_ml_fit_is_probabilistic_pca(k):
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(150, 8)) @ rng.normal(size=(8, 8)) + rng.normal(20, 2, (150, 8))
    values, vectors = (each[..., ::-1] for each in np.linalg.eigh(np.cov(scores.T, bias=True)))
    noise = values[k:].mean()
    model = Spectrum.estimate(Panel(WEEKS, scores, np.zeros(150, dtype=np.int64))).fit(k, reml=False)
    assert model.converged
    np.testing.assert_allclose(model.loadings, vectors[:, :k] * np.sign(vectors[-1, :k]), atol=1e-5)
    np.testing.assert_allclose([*model.variances, model.residual_variance], [*values[:k] - noise, noise], rtol=1e-5)
    np.testing.assert_allclose(model.means[0], scores.mean(axis=0))
    closed = -75 * (8 * np.log(2 * np.pi) + np.log(values[:k]).sum() + (8 - k) * np.log(noise) + 8)
    assert model.loglik == pytest.approx(closed, abs=1e-6)


def test_under_drop_out_the_covariance_is_the_one_that_successive_regressions_give():
    scores = truth.draw_scores(3, 200, np.random.default_rng(2))
    covariance = np.atleast_2d(scores[:, 0].var())
    for visit in range(1, 8):
        stayed = np.cov(scores[~np.isnan(scores[:, visit]), : visit + 1].T, bias=True)
        slopes = np.linalg.solve(stayed[:-1, :-1], stayed[:-1, -1])
        own = stayed[-1, -1] - slopes @ stayed[:-1, -1] + slopes @ covariance @ slopes
        covariance = np.block([[covariance, (covariance @ slopes)[:, None]], [covariance @ slopes, own]])
    found = Spectrum.estimate(Panel(WEEKS, scores, np.zeros(200, dtype=np.int64)))
    np.testing.assert_allclose((found.eigenvectors * found.eigenvalues) @ found.eigenvectors.T, covariance, atol=1e-3)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_given_the_components_the_reml_fit_is_that_of_lme4(k):
    visits = fixture_table("pca_model").query("curve == 'weibull_linear'")
    scores = visits.pivot(index="subject", columns="week", values="score").to_numpy()
    panel = Panel(WEEKS, scores, visits.groupby("subject")["arm"].first().to_numpy(), 2)
    loadings = fixture_table("pca_model_loadings").drop(columns="week").to_numpy()
    model, answer = (
        replace(Spectrum.estimate(panel), eigenvectors=loadings).fit(k),
        r_answers("pca_model")["components"][k - 1],
    )
    assert model.loglik == pytest.approx(answer["loglik"], abs=1e-5)
    np.testing.assert_allclose(model.variances, answer["variances"], rtol=1e-4)
    assert model.residual_variance == pytest.approx(answer["residual_variance"], rel=1e-5)
    np.testing.assert_allclose(model.means.ravel(), answer["means"], atol=1e-4)
    errors = np.sqrt(np.einsum("aii->ai", model.mean_covariance)).ravel()
    np.testing.assert_allclose(errors, answer["standard_errors"], rtol=1e-4)
    np.testing.assert_allclose(model.given(panel).effects().value[:20], answer["first_effects"], atol=1e-4)
    assert model.given(panel).degrees_of_freedom() == pytest.approx(answer["trace"], abs=0.01)


def test_equations_32_34_and_35_of_the_appendix():
    panel = two_arms(30, 3)
    model, inv = Spectrum.estimate(panel).fit(2), np.linalg.inv
    every_fixed = np.vstack([np.kron(np.eye(2)[arm], np.eye(8)) for arm in panel.arm])
    every = np.hstack([every_fixed, block_diag(*[model.loadings] * 30)])
    phi, y = every[panel.seen.ravel()], panel.scores[panel.seen]
    fixed, random = phi[:, :16], phi[:, 16:]

    def log_g(hyperparameters):
        *variances, noise = hyperparameters
        sigma = random @ np.diag(np.tile(variances, 30)) @ random.T + noise * np.eye(len(y))
        tilde = inv(fixed.T @ inv(sigma) @ fixed)
        gamma = y @ inv(sigma) @ y - y @ inv(sigma) @ fixed @ tilde @ fixed.T @ inv(sigma) @ y
        return (np.linalg.slogdet(2 * np.pi * tilde)[1] - np.linalg.slogdet(2 * np.pi * sigma)[1] - gamma) / 2

    best = np.append(model.variances, model.residual_variance)
    assert model.loglik == pytest.approx(log_g(best), abs=1e-6)
    assert max(log_g(best * (1 + step)) for step in 0.002 * np.vstack([np.eye(3), -np.eye(3)])) < log_g(best)

    penalty = block_diag(np.zeros((16, 16)), np.diag(np.tile(1 / model.variances, 30)))
    inverse = inv(phi.T @ phi + model.residual_variance * penalty)
    beta, variance = inverse @ phi.T @ y, model.residual_variance * inverse
    effects, curves = model.given(panel).effects(), model.given(panel).curves()
    np.testing.assert_allclose(np.append(model.means, effects.value), beta, atol=1e-4)
    np.testing.assert_allclose(block_diag(*model.mean_covariance), variance[:16, :16], atol=1e-9)
    np.testing.assert_allclose(effects.variance.ravel(), np.diag(variance)[16:])
    np.testing.assert_allclose(curves.value.ravel(), every @ beta, atol=1e-4)
    np.testing.assert_allclose(curves.variance.ravel(), np.diag(every @ variance @ every.T))
    assert model.given(panel).degrees_of_freedom() == pytest.approx(np.trace(phi @ inverse @ phi.T))


@pytest.fixture(scope="module")
def model():
    return Spectrum.estimate(two_arms(100, 4)).fit(3)


@given(st.integers(0, 10**6), st.integers(0, 7))
def test_a_held_out_score_is_predicted_as_if_it_had_been_missed(model, seed, visit):
    panel = two_arms(12, seed, skipped=0.4)
    fast, slow = model.given(panel).held_out(), model.given(panel.only(np.arange(8) != visit)).curves()
    at = panel.seen[:, visit], visit
    np.testing.assert_allclose(fast.value[at], slow.value[at])
    np.testing.assert_allclose(fast.variance[at], slow.variance[at] + model.residual_variance)
    assert np.isnan(fast.value[~panel.seen]).all()


def test_missed_visits_are_filled_from_their_conditional_distribution(model):
    scores = np.tile([30.0, 28, 27, *[np.nan] * 5], (20_000, 1))
    drawn = multivariate_normal(model.means[0], model.covariance, seed=5).rvs(len(scores))
    filled = model.given(Panel(WEEKS, scores, np.zeros(len(scores), dtype=np.int64), 2)).complete(drawn)
    np.testing.assert_allclose(filled[:, :3], scores[:, :3])
    slopes = np.linalg.solve(model.covariance[:3, :3], model.covariance[:3, -1])
    variance = model.covariance[-1, -1] - slopes @ model.covariance[:3, -1]
    expected = model.means[0, -1] + slopes @ (scores[0, :3] - model.means[0, :3])
    assert filled[:, -1].mean() == pytest.approx(expected, abs=3 * np.sqrt(variance / len(scores)))
    assert filled[:, -1].var() == pytest.approx(variance, rel=3 * np.sqrt(2 / len(scores)))


def test_as_many_components_as_visits_are_not_identified():
    with pytest.raises(Unidentified):
        Spectrum.estimate(two_arms(40, 6)).fit(8)
