"""Fit the chosen kind of mixture again to some of its patients, and number the classes as before."""

from dataclasses import dataclass, replace

import numpy as np

from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.arrays import Floats, Integers
from moodcourse.evaluation.resampling import realign
from moodcourse.trajectory.basis import Unidentified
from moodcourse.trajectory.design import Design
from moodcourse.trajectory.likelihood import Parameters
from moodcourse.trajectory.mixture import Mixture
from moodcourse.trajectory.starts import Search, Start, best_of, climb, fit_one_class

STARTS_BESIDE_THE_ORIGINAL = 4


@dataclass(frozen=True, eq=False)
class Refit:
    mixture: Mixture
    terms: list[int]
    """The columns of the membership design that these patients could tell apart."""
    converged: bool
    """To an optimum that is no spike."""

    def require_convergence(self) -> None:
        if not self.converged:
            raise Unidentified("the refit did not converge")

    def probabilities(self, sample: Sample) -> Floats:
        return self.mixture.probabilities(sample.courses, sample.columns[:, self.terms])


def refit_blind(
    original: Mixture, sample: Sample, patients: Integers, seed: int, purpose: str, starts: int = 2
) -> Refit:
    """With `starts` for each class added. The original gives the form and the classes' numbers, and no start."""
    design, terms, one_class = _prepare(original, sample.take(patients))
    best = one_class
    for classes in range(2, original.classes + 1):
        search = _search(original, design, one_class, best.optimum.parameters)
        best = best_of([search.start(n + 1, seed, f"{purpose} {classes}") for n in range(starts)])
    return _aligned(original, best, terms)


def refit_widely(original: Mixture, sample: Sample, patients: Integers, seed: int, purpose: str) -> Refit:
    """The best of the original optimum and other starts: staying at the original would flatter its stability."""
    part = sample.take(patients)
    design, terms, one_class = _prepare(original, part)
    best = one_class
    if original.classes > 1:
        found = original.parameters
        odds = np.column_stack([np.ones(len(part)), part.columns]) @ np.clip(found.logits, -8, 8).T
        logits = np.linalg.lstsq(np.column_stack([np.ones(len(part)), part.columns[:, terms]]), odds)[0].T
        near = climb(design, replace(found, logits=np.ascontiguousarray(logits)), "original")
        search = _search(original, design, one_class, _without_rarest(near.optimum.parameters, original, part))
        best = best_of([near, *(search.start(n + 1, seed, purpose) for n in range(STARTS_BESIDE_THE_ORIGINAL))])
    return _aligned(original, best, terms)


def _prepare(original: Mixture, part: Sample) -> tuple[Design, list[int], Start]:
    if len(part) < 5 * original.classes:
        raise Unidentified(f"{len(part)} patients are too few")
    centred, terms = part.columns - part.columns.mean(axis=0), list[int]()
    products = centred.T @ centred
    for term in range(len(products)):
        if np.linalg.matrix_rank(products[np.ix_([*terms, term], [*terms, term])], tol=1e-8 * len(part)) > len(terms):
            terms.append(term)
    design = original.structure.design(part.courses, part.columns[:, terms])
    if len(np.unique(design.patterns.residual_group)) < len(original.parameters.residuals):
        raise Unidentified("a residual variance has no visits")
    return design, terms, fit_one_class(design)


def _search(original: Mixture, design: Design, one_class: Start, fewer: Parameters) -> Search:
    return Search(design, one_class.optimum.parameters, fewer, len(original.parameters.factors) > 1)


def _without_rarest(found: Parameters, original: Mixture, part: Sample) -> Parameters:
    by_size = np.argsort(original.priors(part.columns).mean(axis=0), kind="stable")
    return replace(original, parameters=found).reordered(by_size[1:]).parameters


def _aligned(original: Mixture, best: Start, terms: list[int]) -> Refit:
    mixture, weeks = replace(original, parameters=best.optimum.parameters), original.structure.grid()
    order = realign(original.curves(weeks), mixture.curves(weeks))
    return Refit(mixture.reordered(order), terms, best.optimum.converged and not best.spike)
