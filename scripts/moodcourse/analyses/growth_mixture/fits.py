"""Fit one mixture, judge it, and choose among several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr

from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.errors import Refusal
from moodcourse.reporting.stored import read_json, write_json
from moodcourse.trajectory.basis import BasisSpec, Unidentified, basis_name
from moodcourse.trajectory.mixture import Mixture
from moodcourse.trajectory.starts import SAME_LOGLIK, Search, best_of, fit_one_class, times_reached
from moodcourse.trajectory.structure import Structure

# Two classes are one if their Bhattacharyya distance is less: means a fifth of a standard deviation apart.
DUPLICATE_DISTANCE = 0.005


class Family(NamedTuple):
    basis: BasisSpec | None
    """None for latent classes."""
    covariance: str = "shared"
    residual: str = "constant"

    @property
    def basis_name(self) -> str:
        return "visit means" if self.basis is None else basis_name(self.basis)


@dataclass(frozen=True)
class Fit:
    """Its classes are in order of percent improvement, the greatest first."""

    family: Family
    classes: int
    n_subjects: int
    n_visits: int
    skipped: str = ""
    mixture: Mixture | None = None
    loglik: float | None = None
    converged: bool = False
    spike: bool = False
    duplicate: bool = False
    shares: list[float] = field(default_factory=list)
    uncertainty: float = 0.0
    """The entropy of the patients' class probabilities, summed."""
    times_reached: int = 0
    starts: list[dict[str, Any]] = field(default_factory=list)

    @property
    def fitted(self) -> Mixture:
        assert self.mixture is not None, self.skipped
        return self.mixture

    def criterion(self, penalty: float) -> float:
        return np.nan if self.loglik is None else self.fitted.parameters.count * penalty - 2 * self.loglik

    @property
    def bic(self) -> float:
        return self.criterion(np.log(self.n_subjects))

    def faults(self, min_class_share: float) -> list[str]:
        """Why this fit cannot be chosen."""
        if self.skipped:
            return [f"skipped: {self.skipped}"]
        found = {
            "did not converge": not self.converged,
            "a class has collapsed on to one score": self.spike,
            "has a duplicate or empty class": self.duplicate,
            f"has a class under {100 * min_class_share:g}%": min(self.shares) < min_class_share,
        }
        return [fault for fault, applies in found.items() if applies]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"mixture": self.mixture and self.mixture.to_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Fit":
        mixture = stored["mixture"] and Mixture.from_json(stored["mixture"])
        return replace(cls(**stored), family=Family(*stored["family"]), mixture=mixture)

    def save(self, path: str | Path) -> None:
        write_json(self.to_json(), path)

    @classmethod
    def load(cls, path: str | Path) -> "Fit":
        return cls.from_json(read_json(path))


def fit_model(sample: Sample, family: Family, smaller: Fit | None, starts: int, seed: int) -> Fit:
    """One class more than `smaller`, the fit of this family that it also starts from; or else one class."""
    classes = smaller.classes + 1 if smaller else 1
    try:
        structure = Structure.learn(sample.courses, *family, sample.schedule, sample.about.window)
        sample = sample.seen_at(structure.usable(sample.courses))
        design = structure.design(sample.courses, sample.columns)
        if design.patterns.residual_group.max() + 1 < len(structure.residual_names):
            raise Unidentified("a residual variance has no visits")
        done = [fit_one_class(design)]
        if smaller and (smaller.skipped or len(sample) < 5 * classes):
            raise Unidentified(f"{len(sample)} patients are too few")
    except Unidentified as reason:
        return Fit(family, classes, len(sample), len(sample.courses.weeks), str(reason))
    if smaller:
        search = Search(design, done[0].optimum.parameters, smaller.fitted.parameters, family.covariance == "class")
        done = search.run(starts, seed, f"{family.basis_name} {family.covariance} {family.residual} {classes}")
    best = best_of(done)
    mixture = Mixture(structure, best.optimum.parameters)
    first, last = mixture.curves(np.array(structure.period)).T
    mixture = mixture.reordered(np.argsort((last - first) / np.maximum(np.abs(first), 1e-9)))
    probabilities = mixture.probabilities(sample.courses, sample.columns)
    no_gain = smaller is not None and abs(best.optimum.loglik - float(smaller.loglik or 0)) < SAME_LOGLIK
    return Fit(
        family,
        classes,
        len(sample),
        design.n_visits,
        mixture=mixture,
        loglik=best.optimum.loglik,
        converged=best.optimum.converged,
        spike=best.spike,
        duplicate=no_gain or _has_duplicate(mixture),
        shares=probabilities.mean(axis=0).tolist(),
        uncertainty=float(entr(probabilities).sum()),
        times_reached=times_reached(done),
        starts=[
            {"kind": each.kind, "loglik": each.optimum.loglik, "converged": each.optimum.converged, "spike": each.spike}
            for each in done
        ],
    )


def fit_family(sample: Sample, family: Family, most_classes: int, starts: int = 50, seed: int = 1) -> Iterator[Fit]:
    """The fits with 1, 2, ... classes."""
    fit = None
    for _ in range(most_classes):
        yield (fit := fit_model(sample, family, fit, starts, seed))


def choose_fit(
    fits: Sequence[Fit], listed: Sequence[int], min_class_share: float, fixed: int | None = None
) -> Fit | None:
    """The lowest BIC without a fault. If every listed number of classes has one, a smaller model stands in."""
    if fixed is not None:
        usable = [fit for fit in fits if fit.classes == fixed and not fit.faults(0)]
        return min(usable, key=lambda fit: (bool(fit.faults(min_class_share)), fit.bic), default=None)
    usable = [fit for fit in fits if not fit.faults(min_class_share)]
    return min(usable, key=lambda fit: (fit.classes not in listed, fit.bic), default=None)


def require_fit(fits: Sequence[Fit], listed: Sequence[int], min_class_share: float, fixed: int | None = None) -> Fit:
    if (chosen := choose_fit(fits, listed, min_class_share, fixed)) is None:
        tried = [fit for fit in fits if fit.classes == (fixed or 1)]
        reasons = "; ".join(dict.fromkeys(f"{fit.family.basis_name} ({', '.join(fit.faults(0))})" for fit in tried))
        remedy = "Remove chosen_classes." if fixed else "Try bases: [linear], or residual: constant."
        raise Refusal(f"No mixture can be chosen: {reasons}. {remedy}")
    return chosen


def _has_duplicate(mixture: Mixture) -> bool:
    structure = mixture.structure
    weeks = np.linspace(*structure.period, structure.basis.size + 2) if structure.basis else structure.grid()
    means, covariances = mixture.curves(weeks), mixture.covariances(weeks)
    volumes = np.linalg.slogdet(covariances)[1]
    for a, b in combinations(range(mixture.classes), 2):
        pooled, gap = (covariances[a] + covariances[b]) / 2, means[a] - means[b]
        shapes = (np.linalg.slogdet(pooled)[1] - (volumes[a] + volumes[b]) / 2) / 2
        if gap @ np.linalg.solve(pooled, gap) / 8 + shapes < DUPLICATE_DISTANCE:
            return True
    return False
