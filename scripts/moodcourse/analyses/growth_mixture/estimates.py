"""The chosen model's parameters, curves, shares by arm and numbers needed to treat, with standard errors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from moodcourse.analyses.growth_mixture.membership import MOST_TERMS, Membership
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.naming import NONE
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.arrays import Floats
from moodcourse.evaluation.intervals import Z_95
from moodcourse.trajectory.likelihood import Parameters
from moodcourse.trajectory.uncertainty import Uncertainty

# A share this close to 0 or 1 is on the boundary, where a Wald interval means nothing.
BOUNDARY = 1e-4
AT_BOUNDARY = "no interval: a share is on its boundary"
FLAT = "the likelihood is flat in some direction, which the standard errors leave out"
CONTRAST_COLUMNS = [
    "arm", "control", "group", "label", "difference", "difference_low", "difference_high", "nnt", "nnt_low",
    "nnt_high", "crude_difference", "crude_nnt", "standardised_over", "note",
]  # fmt: skip


class Estimates:
    def __init__(self, model: ClassModel, sample: Sample) -> None:
        self._model, self._sample, self._structure = model, sample, model.mixture.structure
        self._groups = list(enumerate(model.labels, 1))
        self._uncertainty = Uncertainty.at(
            self._structure.design(sample.courses, sample.columns), model.mixture.parameters
        )

    def parameters(self) -> pd.DataFrame:
        """Time is in weeks. Membership coefficients are log odds against the last class."""
        basis, found = self._structure.basis, self._model.mixture.parameters
        assert basis is not None

        def printed(at: Parameters) -> Floats:
            variances = ((basis.to_terms @ at.factors) ** 2).sum(axis=2)
            return np.concatenate(
                [(at.means @ basis.to_terms.T).ravel(), variances.ravel(), at.residuals, at.logits.ravel()]
            )

        every = range(1, len(found.means) + 1)
        rows: list[tuple[str, int | None, str]] = [
            ("mean", group, term) for group in every for term in basis.term_names
        ]
        rows += [
            ("variance", group, term)
            for group in (every if len(found.factors) > 1 else [None])
            for term in basis.term_names
        ]
        rows += [("residual variance", None, name) for name in self._structure.residual_names]
        rows += [
            ("membership", group, term) for group in every[:-1] for term in ["intercept", *self._model.membership.terms]
        ]
        table = pd.DataFrame(rows, columns=["part", "group", "term"]).astype({"group": "Int64"})
        table = table.assign(estimate=printed(found), standard_error=self._uncertainty.errors(printed))
        table["note"] = FLAT if self._uncertainty.flat else ""
        if self._model.mixture.priors(self._sample.columns).min() < BOUNDARY:
            table.loc[table["part"] == "membership", ["standard_error", "note"]] = np.nan, AT_BOUNDARY
        return table

    def curves(self) -> pd.DataFrame:
        weeks = self._structure.grid()
        functions = self._structure.fixed(weeks).T
        scores = self._model.mixture.curves(weeks)
        errors = self._uncertainty.errors(lambda at: at.means @ functions)
        return pd.concat(
            pd.DataFrame(
                {
                    "group": group,
                    "label": label,
                    "kind": self._model.kinds[group - 1],
                    "week": weeks,
                    "score": score,
                    "standard_error": error,
                }
            ).assign(low=score - Z_95 * error, high=score + Z_95 * error)
            for (group, label), score, error in zip(self._groups, scores, errors, strict=True)
        )

    def shares(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Class shares among all patients and in each arm; and each arm against the control."""
        everyone = _Shares(self._uncertainty, self._model, [self._sample.columns])
        rows = list(self._share_rows("", everyone, everyone, 0))
        arms, contrasts = list(self._sample.arms()), []
        if len(arms) > 1 and self._model.mixture.classes > 1:
            known = self._sample.take(np.flatnonzero(self._sample.subjects["arm"].notna()))
            others = [name for name in self._model.membership.names if name not in ("arm", "trial")]
            trials = known.subjects["trial"].nunique()
            # Where each trial has arms of its own, the two cannot be told apart.
            pooled = 1 < trials < MOST_TERMS // 2 and not self._membership(known, ["arm", "trial", *others]).is_aliased(
                known.subjects
            )
            over = ["trial"] * pooled + others
            crude = self._by_arm(known, arms, [])
            adjusted = self._by_arm(known, arms, over) if over else crude
            rows += [row for at, arm in enumerate(arms) for row in self._share_rows(arm, adjusted, crude, at)]
            about = {"control": arms[0], "standardised_over": ", ".join(over)}
            if self._sample.about.control in arms:
                contrasts = [
                    about | {"arm": arm} | row
                    for at, arm in enumerate(arms)
                    if at
                    for row in self._contrasts(adjusted, crude, at)
                ]
        return pd.DataFrame(rows), pd.DataFrame(contrasts, columns=CONTRAST_COLUMNS).astype({"group": "Int64"})

    def _membership(self, sample: Sample, names: list[str]) -> Membership:
        return Membership.learn(sample.subjects, names, sample.about.control)

    def _by_arm(self, sample: Sample, arms: list[str], over: list[str]) -> "_Shares":
        """The shares if every patient were in each arm in turn, with the classes as they are."""
        membership = self._membership(sample, ["arm", *over])
        design = self._structure.design(sample.courses, membership.columns(sample.subjects))
        as_if = [membership.columns(sample.subjects.assign(arm=arm)) for arm in arms]
        return _Shares(self._uncertainty.with_membership(design), self._model, as_if)

    def _share_rows(self, arm: str, shares: "_Shares", crude: "_Shares", at: int) -> Iterator[dict[str, Any]]:
        for (group, label), share, error, plain in zip(
            self._groups, shares.values[at], shares.errors[at], crude.values[at], strict=True
        ):
            row = {"arm": arm, "group": group, "label": label, "share": share, "standard_error": np.nan}
            row |= {"share_low": np.nan, "share_high": np.nan, "crude_share": plain, "note": AT_BOUNDARY}
            if BOUNDARY < share < 1 - BOUNDARY:
                low, high = expit(logit(share) + Z_95 * error / (share * (1 - share)) * np.array([-1, 1]))
                row |= {"standard_error": error, "share_low": low, "share_high": high, "note": ""}
            yield row

    def _contrasts(self, shares: "_Shares", crude: "_Shares", at: int) -> Iterator[dict[str, Any]]:
        responds = np.array(self._model.kinds) != NONE
        sets: list[tuple[int | None, str, Any]] = [
            (group, label, np.arange(len(responds)) == group - 1) for group, label in self._groups
        ]
        if 0 < responds.sum() < len(responds):
            sets.insert(0, (None, "Any responder class", responds))
        for group, label, members in sets:
            (difference, error), plain = shares.difference(at, members), crude.difference(at, members)[0]
            totals = shares.values[[0, at]] @ members
            inside = totals.min() > BOUNDARY and totals.max() < 1 - BOUNDARY
            low, high = np.clip(difference + Z_95 * error * np.array([-1, 1]), -1, 1) if inside else (np.nan, np.nan)
            row = {
                "group": group,
                "label": label,
                "difference": difference,
                "difference_low": low,
                "difference_high": high,
            }
            row |= {"nnt": number_needed(difference), "crude_difference": plain, "crude_nnt": number_needed(plain)}
            if low * high > 0:
                yield row | {"nnt_low": 1 / high, "nnt_high": 1 / low, "note": ""}
            else:
                yield row | {"note": "the interval of the NNT is unbounded" if inside else AT_BOUNDARY}


class _Shares:
    """Mean class probabilities over each of several membership designs."""

    def __init__(self, uncertainty: Uncertainty, model: ClassModel, designs: list[Floats]) -> None:
        self._uncertainty, self._mixture = uncertainty, model.mixture
        self._strata = [
            np.unique(np.column_stack([np.ones(len(each)), each]), axis=0, return_counts=True) for each in designs
        ]
        self.values, self.errors = self._at(uncertainty.estimate), uncertainty.errors(self._at)

    def _at(self, parameters: Parameters) -> Floats:
        priors = replace(self._mixture, parameters=parameters).priors
        return np.array([counts @ priors(rows[:, 1:]) / counts.sum() for rows, counts in self._strata])

    def difference(self, design: int, members: Floats) -> tuple[float, float]:
        """In the share of these classes, against the first design, with its standard error."""

        def contrast(parameters: Parameters) -> Floats:
            return np.diff(self._at(parameters)[[0, design]] @ members)

        return float(contrast(self._uncertainty.estimate)[0]), float(self._uncertainty.errors(contrast)[0])


def number_needed(difference: float) -> float:
    return 1 / difference if abs(difference) > BOUNDARY else np.nan
