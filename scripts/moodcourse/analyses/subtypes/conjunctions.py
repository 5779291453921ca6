"""Which conjunctions earn a place over the main effects.

Trees join any two strong predictors, and a lasso prefers one term to two, so neither shows that an interaction exists.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

import numpy as np
from scipy.special import expit, stdtr

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.lassos import lasso_problem
from moodcourse.analyses.subtypes.sample import Outcome, Sample
from moodcourse.analyses.subtypes.terms import Term, indicators
from moodcourse.analyses.subtypes.trees import cumulative_hazard
from moodcourse.arrays import Floats
from moodcourse.errors import Refusal
from moodcourse.evaluation.intervals import LEVEL
from moodcourse.lasso.path import lasso_at

# Next to none, but it keeps a term finite that separates the outcomes.
SLIGHT_PENALTY = 1e-5


def with_conjunctions_tested(sample: Sample, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, with each conjunction barred from the outcomes that do not show it.

    The trees could have found any conjunction of its size in any outcome, so the level is divided among all of those.
    One that has passed that test somewhere, or that the config names, needs only the ordinary level.
    """
    main = [each for each in candidates if len(each.conditions) == 1]
    joined = [each for each in candidates if len(each.conditions) > 1]
    predictors = sum(each.origin == "predictor" for each in main)
    strict = {
        each.conditions: LEVEL / (len(sample.outcomes) * max(comb(predictors, len(each.conditions)), 1))
        for each in joined
    }
    established = {term for outcome in sample.outcomes for term in _earned(sample, outcome, main, strict)}
    ordinary = {each.conditions: LEVEL for each in joined if each.origin == "config" or each.conditions in established}
    earned = {outcome: _earned(sample, outcome, main, ordinary) for outcome in sample.outcomes}
    return [
        replace(each, barred_from=tuple(name for name, terms in earned.items() if each.conditions not in terms))
        if each in joined
        else each
        for each in candidates
    ]


def _earned(sample: Sample, outcome: str, main: Sequence[Candidate], levels: dict[Term, float]) -> list[Term]:
    """One at a time, the clearest first. So the parts and the paraphrases of a true one cannot ride on it."""
    sample = sample.observed_on(outcome)
    earned: list[Term] = []
    while len(sample.rows) and (left := [term for term in levels if term not in earned]):
        p_values = score_tests(sample, outcome, [*main, *(Candidate(term, "") for term in earned)], left)
        # Paraphrases tie but for rounding, and then the earlier one is taken.
        passed = {term: float(f"{p:.4g}") for term, p in zip(left, p_values, strict=True) if p < levels[term]}
        if not passed:
            break
        earned.append(min(passed, key=passed.__getitem__))
    return earned


def score_tests(sample: Sample, outcome: str, given: Sequence[Candidate], terms: Sequence[Term]) -> Floats:
    """The design-based p-value of adding each term to the model of those `given`; 1 where there can be no test."""
    problem, _ = lasso_problem(sample, outcome, given)
    x = np.asarray(problem.x)
    try:
        fit = lasso_at(problem, SLIGHT_PENALTY) if x.shape[1] else None
    except Refusal:
        fit = None
    freedom = sample.design.degrees_of_freedom(np.ones(len(x), dtype=bool))
    if fit is None or not freedom:
        return np.ones(len(terms))
    observed = sample.outcomes[outcome]
    weight = np.asarray(problem.weights)
    expected = _expected(observed, fit.linear_predictor(x), weight)
    variance = expected * (1 - expected) if observed.kind == "binary" else expected

    base = np.column_stack([np.ones(len(x)), x])
    added = indicators(terms, sample.answers).astype(float)
    root = np.sqrt(weight * variance)[:, None]
    new = added - base @ np.linalg.lstsq(root * base, root * added, rcond=None)[0]
    influence = new.T * weight * (observed.events - expected)
    # The design's variance vanishes in a cell without events, so the model's own is its floor.
    floor = weight**2 * variance @ new**2
    spread = np.maximum([sample.design.covariance(row[None])[0, 0] for row in influence], floor)
    usable = floor > 1e-8
    statistic = np.abs(influence.sum(axis=1)) / np.sqrt(np.where(usable, spread, np.inf))
    return 2 * stdtr(freedom, -statistic)


def _expected(outcome: Outcome, linear_predictor: Floats, weight: Floats) -> Floats:
    if outcome.kind == "binary":
        return expit(linear_predictor)
    ratio = np.exp(linear_predictor)
    if outcome.kind == "rate":
        return ratio * outcome.time
    # Breslow's baseline hazard is Nelson and Aalen's, with those at risk counted by their hazard ratios.
    return ratio * cumulative_hazard(replace(outcome, events=outcome.events / ratio), weight * ratio)
