"""The frozen models, and how they score a patient."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moodcourse.analyses.early_improvement.plan import Plan
from moodcourse.analyses.early_improvement.terms import Factor, Term, design
from moodcourse.arrays import Flags, Floats
from moodcourse.lasso.fits import averaged_probability, probability_given
from moodcourse.reporting.stored import read_model, write_model

METHOD = "early_improvement"


@dataclass(frozen=True)
class Equation:
    """A mixed logistic model: log-odds = intercept + terms @ coefficients + a normal effect of the trial."""

    intercept: float
    terms: tuple[Term, ...]
    coefficients: tuple[float, ...]
    trial_sd: float
    trial_effects: Mapping[str, float] = field(default_factory=dict)

    def log_odds(self, patients: pd.DataFrame) -> Floats:
        # Term by term: a matrix product rounds differently by row, which would break ties between like patients.
        total = np.full(len(patients), self.intercept)
        for column, coefficient in zip(design(self.terms, patients).T, self.coefficients, strict=True):
            total += coefficient * column
        return total

    def probability(self, patients: pd.DataFrame) -> Floats:
        """For a patient of an unseen trial: averaged over the trial effects."""
        distinct, position = np.unique(self.log_odds(patients), return_inverse=True)
        return np.minimum(averaged_probability(distinct, self.trial_sd**2), 1)[position]

    def probability_in_trial(self, patients: pd.DataFrame) -> Floats:
        """With the fitted effect of the patient's own trial, where it has one."""
        effects = patients["trial"].map(self.trial_effects).to_numpy(dtype=float)
        return probability_given(self.log_odds(patients), effects, self.trial_sd**2)

    def to_json(self) -> dict[str, Any]:
        factors = list(dict.fromkeys(factor for term in self.terms for factor in term))
        positions = [[factors.index(factor) for factor in term] for term in self.terms]
        return vars(self) | {"factors": [asdict(factor) for factor in factors], "terms": positions}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Equation":
        factors = [Factor(**factor) for factor in stored["factors"]]
        terms = tuple(tuple(factors[at] for at in term) for term in stored["terms"])
        coefficients = tuple(stored["coefficients"])
        return cls(stored["intercept"], terms, coefficients, stored["trial_sd"], stored["trial_effects"])


@dataclass(frozen=True)
class Fit:
    """One model of one outcome. Without an equation it could not be fitted, and `note` says why."""

    outcome: str
    week: float
    model: str
    groups: tuple[str, ...]
    """The treatment groups that it was fitted to."""
    equation: Equation | None = None
    penalty: float | None = None
    threshold: float | None = None
    """The outcome is predicted at this probability or more."""
    note: str = ""

    @property
    def key(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "week": self.week, "model": self.model}

    def applies_to(self, patients: pd.DataFrame) -> Flags:
        within = patients["treatment_group"].isin(self.groups) if self.model == "treatment" else patients["treated"]
        return (within & (patients["reason"] == "")).to_numpy()

    def probability(self, patients: pd.DataFrame) -> Floats:
        """Missing for those it does not apply to."""
        if self.equation is None:
            return np.full(len(patients), np.nan)
        return np.where(self.applies_to(patients), self.equation.probability(patients), np.nan)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"equation": self.equation and self.equation.to_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Fit":
        equation = stored["equation"] and Equation.from_json(stored["equation"])
        return replace(cls(**stored), groups=tuple(stored["groups"]), equation=equation)


@dataclass(frozen=True)
class EarlyModels:
    plan: Plan
    fits: tuple[Fit, ...]
    """Outcome by outcome, the primary one first."""

    def by_outcome(self) -> dict[tuple[str, float], list[Fit]]:
        outcomes: dict[tuple[str, float], list[Fit]] = {}
        for fit in self.fits:
            outcomes.setdefault((fit.outcome, fit.week), []).append(fit)
        return outcomes

    def save(self, path: str | Path) -> None:
        write_model(METHOD, {"plan": self.plan.to_json(), "fits": [fit.to_json() for fit in self.fits]}, path)

    @classmethod
    def load(cls, path: str | Path) -> "EarlyModels":
        stored = read_model(METHOD, path)
        return cls(Plan.from_json(stored["plan"]), tuple(map(Fit.from_json, stored["fits"])))
