"""The lasso's likelihoods as the textbook writes them, and awkward problems to try them on."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from moodcourse.lasso.fits import probability_given
from moodcourse.lasso.problem import Binomial, Cox, Poisson, Problem

FAMILIES = ["binomial", "poisson", "cox", "mixed"]


def laplace_loglik(eta, y, groups, variance, weights=None):
    weights, total = np.ones(len(y)) if weights is None else weights, 0.0
    for group in np.unique(groups):
        e, o, w = (np.asarray(column)[groups == group] for column in (eta, y, weights))
        mode = 0.0
        if variance:
            mode = brentq(lambda u, e, o, w: w @ (o - expit(e + u)) - u / variance, -99, 99, (e, o, w), 1e-14)
            total -= mode**2 / variance / 2 + np.log1p(variance * w @ (expit(e + mode) * expit(-e - mode))) / 2
        total += w @ (o * (e + mode) - np.logaddexp(0, e + mode))
    return total


def score(problem, fit):
    """The derivative of the mean log-likelihood by the intercept and by each coefficient."""
    x, w, outcome = np.column_stack([np.ones(len(problem.x)), problem.x]), problem.weights, problem.outcome
    eta = fit.linear_predictor(problem.x) + problem.offset
    if problem.groups is not None:

        def loglik(change):
            return laplace_loglik(eta + change, outcome.y, problem.groups, fit.variance, w)

        steps = 1e-5 / np.maximum(np.abs(x).max(axis=0), 1e-9)
        return np.array([loglik(c) - loglik(-c) for c in (x * steps).T]) / (2 * steps * w.sum())
    if isinstance(outcome, Cox):
        at_risk = (outcome.time >= outcome.time[:, None]) * w * np.exp(eta - eta.max())
        died = w * outcome.event > 0
        return w[died] @ (x[died] - at_risk[died] @ x / at_risk[died].sum(axis=1, keepdims=True)) / w.sum()
    return w * (outcome.y - (expit(eta) if isinstance(outcome, Binomial) else np.exp(eta))) @ x / w.sum()


def violation(problem, fit):
    """The largest breach of the optimality conditions, with each term in standard deviations."""
    slope, terms = score(problem, fit), len(fit.coefficients)
    varies = np.ptp(problem.x[problem.weights > 0], axis=0) > 0
    centre = np.average(problem.x, axis=0, weights=problem.weights)
    spread = np.sqrt(np.average((problem.x - centre) ** 2, axis=0, weights=problem.weights))
    bound = np.full(terms, fit.penalty * terms / (terms - len(problem.unpenalised)))
    bound[list(problem.unpenalised)] = 0
    pull = (slope[1:] - centre * slope[0]) / np.where(varies, spread, np.inf)
    breach = np.where(fit.coefficients == 0, np.abs(pull) - bound, np.abs(pull - bound * np.sign(fit.coefficients)))
    return max(abs(slope[0]), breach.max())


def awkward_problem(family, seed, people, terms):
    """Correlated, duplicated, aliased and constant columns on mixed scales, with ties, zero weights and offsets."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(people, terms)) + rng.uniform(0, 2) * rng.normal(size=(people, 1))
    x[:, 1::2] = x[:, 1::2] > rng.uniform(0, 2)
    signal = x[:, :3] @ rng.normal(size=3) * rng.choice([0, 0.4, 1]) - rng.uniform(0, 1.5)
    x = np.column_stack([x, x[:, 0], 1 - x[:, 1], x[:, 1] + x[:, 2], np.full(people, 0.1)])
    x *= 10.0 ** rng.integers(-3, 4, x.shape[1])
    weights = rng.choice([0, 0.5, 1, 4], people) if rng.random() < 0.7 else np.ones(people)
    offset, groups = rng.normal(rng.normal(), 0.5, people) * rng.integers(2), rng.integers(6, size=people)
    shift = rng.normal(0, rng.choice([0, 0.5, 1.5]), 6)[groups] * (family == "mixed")
    y = rng.binomial(1, expit(signal + offset + shift))
    y[:10], weights[:10] = np.arange(10) // 5, 1
    outcome = Binomial(y)
    if family == "poisson":
        outcome = Poisson(y + rng.poisson(np.exp(np.clip(signal + offset, -5, 4))))
    if family == "cox":
        outcome = Cox(np.round(rng.exponential(np.exp(-signal)), rng.integers(3)), y)
    return Problem(x, outcome, weights, offset, [2] * rng.integers(2), groups if family == "mixed" else None)


def probability_in(fit, x, groups):
    known = dict(zip(fit.groups, fit.group_effects, strict=True))
    effects = np.array([known.get(name, np.nan) for name in np.asarray(groups).astype(str)])
    return probability_given(fit.linear_predictor(x), effects, fit.variance)
