"""Fit every mixture that an analysis compares, in stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from pydantic_core import to_jsonable_python

from moodcourse.analyses.growth_mixture.families import Family, arm_effects, choose_families, latent_family
from moodcourse.analyses.growth_mixture.fits import Fit, judge
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.arrays import Floats
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.progress import tracked
from moodcourse.trajectory.basis import Unidentified
from moodcourse.trajectory.likelihood import Parameters
from moodcourse.trajectory.starts import SAME_LOGLIK, Search, Start, climb, fit_one_class, off_boundaries
from moodcourse.trajectory.structure import Structure

OPTIMA_POLISHED = 5
PATIENTS_PER_CLASS = 5


class Chain:
    """One family's fits with 1, 2, ... classes, each of which starts from the one before."""

    def __init__(self, sample: Sample, family: Family) -> None:
        self.family, self._sample = family, sample
        self.starts: list[Start] = []
        """Of the fit with the most classes so far."""
        try:
            self._structure, self._sample, self._design = family.prepare(sample)
        except Unidentified as reason:
            self.fits = [Fit(family, 1, len(sample), len(sample.courses.weeks), str(reason))]
        else:
            self._one_class = fit_one_class(self._design)
            self.fits = [judge(family, self._structure, self._sample, self._design, [self._one_class], None)]

    def add_class(self, starts: int, seed: int) -> None:
        if not self._skip():
            self._keep(self._search(starts, seed))

    def add_class_like(self, other: "Chain") -> None:
        """Polish the best optima of a family that differs only in what the arm acts on."""
        if self._skip():
            return
        polished: list[Start] = []
        optima: list[float] = []
        for start in sorted(other.starts, key=lambda start: (start.spike, -start.optimum.loglik)):
            # Starts that reached one optimum would all be polished to the same one.
            if optima and abs(optima[-1] - start.optimum.loglik) < SAME_LOGLIK:
                polished.append(polished[-1])
            elif len(optima) < OPTIMA_POLISHED:
                optima.append(start.optimum.loglik)
                moved = self._carried_over(start.optimum.parameters, other._structure)
                polished.append(climb(self._design, off_boundaries(moved, self._design), "polished"))
        self._keep(polished)

    def search_again(self, starts: int, seed: int) -> None:
        """Give the last fit a full search of its own too."""
        self.fits.pop()
        self._keep(self.starts + self._search(starts, seed))

    def _skip(self) -> bool:
        last = self.fits[-1]
        too_few = len(self._sample) < PATIENTS_PER_CLASS * (last.classes + 1)
        if reason := last.skipped or (f"{len(self._sample)} patients are too few" if too_few else ""):
            self.fits.append(Fit(self.family, last.classes + 1, last.n_subjects, last.n_visits, reason))
        return bool(reason)

    def _search(self, starts: int, seed: int) -> list[Start]:
        family, fewer = self.family, self.fits[-1].fitted.mixture.parameters
        search = Search(self._design, self._one_class.optimum.parameters, fewer, family.covariance == "class")
        return search.run(
            starts, seed, f"{family.basis_name} {family.covariance} {family.residual} {len(self.fits) + 1}"
        )

    def _keep(self, starts: list[Start]) -> None:
        self.starts = starts
        self.fits.append(judge(self.family, self._structure, self._sample, self._design, starts, self.fits[-1]))

    def _carried_over(self, found: Parameters, source: Structure) -> Parameters:
        """Coefficients that this family lacks are folded into the intercepts, at the covariates' means."""
        centre = self._sample.columns.mean(axis=0)
        target = self._structure

        def moved(slopes: Floats, before: Sequence[int], after: Sequence[int]) -> tuple[Floats, Floats]:
            by_column = np.zeros((len(centre), slopes.shape[1]))
            by_column[list(before)] = slopes
            kept = by_column[list(after)]
            return kept, centre @ by_column - centre[list(after)] @ kept

        effects = found.effects.reshape(-1, found.means.shape[1])
        effects, level = moved(effects, source.curve_columns, target.curve_columns)
        slopes, odds = moved(np.clip(found.logits[:, 1:].T, -8, 8), source.share_columns, target.share_columns)
        logits = np.column_stack([np.clip(found.logits[:, 0], -8, 8) + odds, slopes.T])
        return replace(found, means=found.means + level, effects=effects.ravel(), logits=logits)


def fit_family(sample: Sample, family: Family, most_classes: int, starts: int = 50, seed: int = 1) -> list[Fit]:
    """The fits with 1, 2, ... classes."""
    chain = Chain(sample, family)
    for _ in tracked(range(1, most_classes), "class"):
        chain.add_class(starts, seed)
    return chain.fits[:most_classes]


def fit_mixtures(sample: Sample, settings: GrowthMixtureConfig, seed: int) -> list[Fit]:
    """Every basis, covariance and arm effect, with up to the most classes listed.

    The most general arm effect gets the full search, and the others are polished from its optima. Where one of those
    then has the lowest BIC for its number of classes, it gets the full search too.
    """
    families = choose_families(sample, to_jsonable_python(settings.bases), settings.residual, settings.random)
    general, *restricted = arm_effects(sample, settings.arm_effect)
    one_class: list[Fit] = []
    groups: list[list[Chain]] = []
    for family in families:
        one_class += _one_class_fits(sample, family._replace(arm_effect=general))
        for covariance in ["shared"] if family.random == "none" else settings.covariance:
            kind = family._replace(covariance=covariance)
            groups.append([Chain(sample, kind._replace(arm_effect=effect)) for effect in (general, *restricted)])
    for _ in tracked(range(1, max(settings.classes)), "class"):
        for lead, *others in tracked(groups, "family"):
            lead.add_class(settings.starts, seed)
            for chain in others:
                chain.add_class_like(lead)
        sound = [chain for group in groups for chain in group if not chain.fits[-1].faults(0)]
        best = min(sound, key=lambda chain: (chain.fits[-1].misses, chain.fits[-1].bic), default=None)
        if best and best.family.arm_effect != general:
            best.search_again(settings.starts, seed)
    return one_class + [fit for group in groups for chain in group for fit in chain.fits[1:]]


def fit_latent_classes(sample: Sample, settings: GrowthMixtureConfig, seed: int) -> list[Fit]:
    family = latent_family(sample, settings.residual, settings.arm_effect)
    return fit_family(sample, family, max(settings.latent_classes, default=0), settings.starts, seed)


def refit_by_arm(sample: Sample, chosen: Fit, starts: int, seed: int) -> dict[str, list[Fit]]:
    """From one class to one more than was chosen. Empty without two arms."""
    family = chosen.family._replace(arm_effect="none")
    return {
        arm: fit_family(sample.take(members), family, chosen.classes + 1, starts, seed)
        for arm, members in tracked(sample.arms.items(), "arm")
        if arm
    }


def _one_class_fits(sample: Sample, family: Family) -> Iterator[Fit]:
    yield (fit := Chain(sample, family).fits[0])
    if "arm" in sample.covariates.names and not fit.skipped:
        other = "none" if fit.arm_effect == "curves" else "curves"
        yield replace(Chain(sample, family._replace(arm_effect=other)).fits[0], for_comparison=True)
