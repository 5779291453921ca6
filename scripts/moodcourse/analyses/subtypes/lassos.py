"""Fit one outcome's lasso, and refit it on resamples of PSUs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from moodcourse.analyses.subtypes.folds import whole_psu_folds
from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.scores import Effect, Lasso
from moodcourse.analyses.subtypes.terms import Term, indicators, informative, label
from moodcourse.arrays import Floats
from moodcourse.errors import Refusal
from moodcourse.lasso.fits import LassoFit
from moodcourse.lasso.path import cross_validate, lasso_at
from moodcourse.lasso.problem import Binomial, Cox, Poisson, Problem
from moodcourse.progress import tracked
from moodcourse.seeds import stream


def fit_lassos(sample: Sample, candidates: Sequence[Candidate], folds: int, seed: int) -> list[Lasso]:
    return [fit_lasso(sample, outcome, candidates, folds, seed) for outcome in tracked(sample.outcomes, "outcome")]


def fit_lasso(sample: Sample, outcome: str, candidates: Sequence[Candidate], folds: int, seed: int) -> Lasso:
    """An outcome that cannot be modelled gives everyone the same prediction, with the reason in `note`."""
    sample = sample.observed_on(outcome)
    empty = Lasso(outcome, len(sample.rows))
    if not empty.n:
        return replace(empty, note="Nobody is eligible and has this outcome recorded.")
    problem, terms = lasso_problem(sample, outcome, candidates)
    if not terms:
        return replace(empty, note="No predictor varies among those eligible.")
    try:
        drawn = whole_psu_folds(sample, sample.outcomes[outcome].events > 0, folds, seed, "subtype lasso")
        path = cross_validate(problem, drawn, stop_early=True)
    except Refusal as reason:
        return replace(empty, note=str(reason))
    converged = [fit.converged for fit in path.path.fits]
    if not any(converged):
        return replace(empty, note="The lasso converged at no penalty.")
    fit = path.path.fits[int(np.argmin(np.where(converged, path.deviance, np.inf)))]
    effects = _effects(fit, terms)
    note = "" if effects else "No term lowers the cross-validated deviance."
    note = note if converged[path.best] else "The fit at the best penalty did not converge, so another was taken."
    return Lasso(
        outcome, empty.n, effects, None if isinstance(problem.outcome, Cox) else fit.intercept, fit.penalty, note
    )


def lasso_problem(sample: Sample, outcome: str, candidates: Sequence[Candidate]) -> tuple[Problem, list[Term]]:
    """For a sample that is observed on the outcome. Constant, repeated and barred terms are left out."""
    terms = [candidate.conditions for candidate in candidates if outcome not in candidate.barred_from]
    observed = sample.outcomes[outcome]
    table = indicators(terms, sample.answers)
    usable = informative(table)
    # A Cox deviance moves with the weights' scale, and with it the point where the path ends.
    weight = sample.design.weight / sample.design.weight.mean()
    problem = Problem(table[:, usable].astype(float), Binomial(observed.events), weight)
    if observed.kind == "rate":
        problem = replace(problem, outcome=Poisson(observed.events), offset=np.log(observed.time))
    elif observed.kind == "time":
        problem = replace(problem, outcome=Cox(observed.time, observed.events))
    return problem, [terms[column] for column in usable]


def refit_lasso(lasso: Lasso, problem: Problem, terms: Sequence[Term], weights: Floats) -> Lasso | None:
    """With the effects that other weights give at the same penalty; None if that fit fails."""
    assert lasso.penalty is not None
    try:
        fit = lasso_at(replace(problem, weights=weights / (weights.mean() or 1)), lasso.penalty)
    except Refusal:
        return None
    return replace(lasso, effects=_effects(fit, terms)) if fit.converged else None


def _effects(fit: LassoFit, terms: Sequence[Term]) -> tuple[Effect, ...]:
    return tuple(Effect(terms[column], float(fit.coefficients[column])) for column in fit.selected)


def resample_lassos(
    sample: Sample, lassos: Sequence[Lasso], candidates: Sequence[Candidate], seed: int, replicates: range
) -> pd.DataFrame:
    """A row for each term selected in a resample, and one with an empty term for each fit that succeeded."""
    rows = []
    for lasso in tracked(lassos, "outcome"):
        if lasso.penalty is None:
            continue
        observed = sample.observed_on(lasso.outcome)
        problem, terms = lasso_problem(observed, lasso.outcome, candidates)
        for replicate in tracked(replicates, "resample"):
            weights = observed.design.resampled_weights(stream(seed, "subtype resamples", replicate))
            if again := refit_lasso(lasso, problem, terms, weights):
                names = ["", *(label(effect.conditions) for effect in again.effects)]
                rows += [(lasso.outcome, replicate, name) for name in names]
    return pd.DataFrame(rows, columns=["outcome", "replicate", "term"])
