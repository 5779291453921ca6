"""The tables of the reference-based assumptions and of the tipping point."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from moodcourse.analyses.treatment_effect import imputation, tables
from moodcourse.analyses.treatment_effect.imputation import Imputed
from moodcourse.analyses.treatment_effect.mmrm import Mmrm, inference
from moodcourse.analyses.treatment_effect.reml import Estimate, NotConverged

Row = dict[str, Any]
NO_JACKKNIFE = "not estimable: the model did not converge with one of the patients left out"
SHIFTS_SHOWN = 21
_ASSUMPTIONS = {tables.JUMP: imputation.JUMP_TO_REFERENCE, tables.COPY: imputation.COPY_REFERENCE}


class Sensitivity(NamedTuple):
    """Rows of three tables."""

    contrasts: list[Row]
    tipping_points: list[Row]
    shifts: list[Row]


def check_sensitivity(model: Mmrm) -> Sensitivity:
    try:
        imputed = Imputed.of(model)
    except NotConverged:
        imputed = None
    points, curves = zip(*(_tipping(model, imputed, arm) for arm in range(1, len(model.trial.terms.arms))), strict=True)
    return Sensitivity(list(_reference_based(model, imputed)), list(points), [row for curve in curves for row in curve])


def _reference_based(model: Mmrm, imputed: Imputed | None) -> Iterator[Row]:
    arms = model.trial.terms.arms
    for assumption, which in _ASSUMPTIONS.items():
        for arm in range(1, len(arms)):
            for visit, week in enumerate(model.trial.weeks):
                row = {"arm": arms[arm], "control": arms[0], "week": week, "assumption": assumption}
                note = _obstacle(model, arm, visit)
                # Copying needs the control's means at the visits before a patient left, too.
                if assumption == tables.COPY and model.trial.attendance[0, :visit].min(initial=2) < 2:
                    note = note or "not estimable: an earlier visit has fewer than two patients of the control arm"
                if note or imputed is None:
                    yield row | {"note": note or NO_JACKKNIFE}
                    continue
                at = which, arm - 1, visit
                yield row | inference(imputed.effects[at], imputed.standard_errors[at]) | {"note": ""}


def _obstacle(model: Mmrm, arm: int, visit: int) -> str:
    if model.trial.attendance[[0, arm], visit].min() < 2:
        return "not estimable: fewer than two patients of an arm were seen at this visit"
    return "" if model.effect(arm, visit) else "not estimable: the model gives no contrast at this visit"


def _tipping(model: Mmrm, imputed: Imputed | None, arm: int) -> tuple[Row, list[Row]]:
    """The least worsening of this arm's leavers that takes its benefit's significance, and the effect along the way."""
    trial = model.trial
    last = len(trial.weeks) - 1
    members = trial.arm == arm
    keys = {"arm": trial.terms.arms[arm], "week": trial.weeks[last]}
    row = keys | {"n": members.sum(), "n_left": trial.left[members].sum()}
    effect = model.effect(arm, last)
    if (note := _obstacle(model, arm, last)) or imputed is None or effect is None:
        return row | {"note": note or NO_JACKKNIFE}, []
    if not row["n_left"]:
        return row | {"note": "nobody left this arm"}, []
    shifted = _Shifted(effect, imputed, arm, last)
    scale = trial.sample.about.scale
    span = scale.maximum - scale.minimum
    sd = float(np.sqrt(model.fit.optimum.covariance[last, last]))
    widest = sd
    if shifted.upper_limit(0) >= 0:
        row["note"] = "there is no significant benefit to overturn"
    elif shifted.upper_limit(span) < 0:
        row["note"] = "no shift within the range of the scale overturns the benefit"
        widest = span
    else:
        shift = brentq(shifted.upper_limit, 0, span)
        row |= {"shift": shift, "shift_in_sd": shift / sd, "estimate": shifted.at(shift)["estimate"], "note": ""}
        widest = min(max(2 * shift, sd), span)
    return row, [keys | {"shift": shift} | shifted.at(shift) for shift in np.linspace(0, widest, SHIFTS_SHOWN)]


class _Shifted:
    """It starts from the model's own estimate and error, so that no shift gives the primary result exactly."""

    def __init__(self, effect: Estimate, imputed: Imputed, arm: int, visit: int) -> None:
        self._effect = effect
        self._slope = imputed.effects[imputation.PER_POINT, arm - 1, visit]
        deviations = imputed.deviations[:, :, arm - 1, visit]
        of_effect = deviations[:, imputation.MISSING_AT_RANDOM]
        self._of_effect = of_effect * effect.standard_error / np.linalg.norm(of_effect)
        self._of_slope = deviations[:, imputation.PER_POINT]

    def at(self, shift: float) -> dict[str, float]:
        error = float(np.linalg.norm(self._of_effect + shift * self._of_slope))
        return inference(self._effect.value + shift * self._slope, error, self._effect.df)

    def upper_limit(self, shift: float) -> float:
        return self.at(shift)["estimate_high"]
