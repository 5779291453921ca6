"""Tables of every model that was fitted: fit indices, mean curves and the ranked log of starts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.fits import Fit, choose_fit
from moodcourse.trajectory.starts import SAME_LOGLIK


@dataclass(frozen=True)
class Contest:
    """Fits to the same patients, of which one is chosen."""

    arm: str
    fits: Sequence[Fit]
    listed: Sequence[int]
    min_class_share: float
    fixed: int | None = None

    def entries(self) -> Iterator[tuple[dict[str, Any], Fit, bool]]:
        chosen = choose_fit(self.fits, self.listed, self.min_class_share, self.fixed)
        for fit in self.fits:
            if fit.classes in self.listed or fit is chosen:
                latent = fit.family.basis is None
                about: dict[str, Any] = {"model": "latent_classes" if latent else "growth_mixture", "arm": self.arm}
                about |= {"basis": fit.family.basis_name, "classes": fit.classes}
                about |= {"covariance": "none" if latent else fit.family.covariance, "residual": fit.family.residual}
                yield about, fit, fit is chosen


def contests_of(fits: Sequence[Fit], by_arm: Mapping[str, Sequence[Fit]], settings: Mapping[str, Any]) -> list[Contest]:
    """The growth mixtures, the latent classes, and each arm."""
    share = settings["min_class_share"]
    mixtures, latent = ([fit for fit in fits if (fit.family.basis is None) == side] for side in (False, True))
    return [
        Contest("all", mixtures, settings["classes"], share, settings["chosen_classes"]),
        Contest("all", latent, settings["latent_classes"], share, settings["chosen_latent_classes"]),
        *(Contest(arm, refits, [fit.classes for fit in refits], share) for arm, refits in by_arm.items()),
    ]


def models_table(contests: Sequence[Contest]) -> pd.DataFrame:
    rows = []
    for contest in contests:
        for about, fit, chosen in contest.entries():
            notes = fit.faults(contest.min_class_share)
            if fit.classes > 1 and fit.times_reached == 1:
                notes.append("the best optimum was reached only once")
            if fit.classes not in contest.listed:
                notes.append("chosen because every listed model has a fault")
            entropy = 1 - fit.uncertainty / (fit.n_subjects * np.log(fit.classes)) if fit.shares[1:] else np.nan
            rows.append(
                about
                | {"n_subjects": fit.n_subjects, "n_visits": fit.n_visits}
                | {"n_parameters": fit.mixture and fit.mixture.parameters.count, "loglik": fit.loglik, "bic": fit.bic}
                | {"sabic": fit.criterion(np.log((fit.n_subjects + 2) / 24)), "icl": fit.bic + 2 * fit.uncertainty}
                | {"entropy": entropy, "smallest_share": min(fit.shares, default=np.nan)}
                | {"starts": len(fit.starts), "times_reached": fit.times_reached, "converged": fit.converged}
                | {"eligible": not fit.faults(contest.min_class_share), "chosen": chosen, "note": "; ".join(notes)}
            )
    return pd.DataFrame(rows).astype({"n_parameters": "Int64"})


def curves_table(contests: Sequence[Contest]) -> pd.DataFrame:
    tables = []
    for about, fit, _ in (entry for contest in contests for entry in contest.entries() if entry[1].mixture):
        weeks = fit.fitted.structure.grid()
        for group, (share, scores) in enumerate(zip(fit.shares, fit.fitted.curves(weeks), strict=True), 1):
            tables.append(pd.DataFrame(about | {"group": group, "share": share, "week": weeks, "score": scores}))
    return pd.concat(tables)


def starts_table(contests: Sequence[Contest]) -> pd.DataFrame:
    tables = []
    for about, fit, _ in (entry for contest in contests for entry in contest.entries() if entry[1].mixture):
        log = pd.DataFrame(fit.starts).reset_index(names="start")
        # Rounding keeps starts that reached one optimum in the order in which they ran.
        log = log.iloc[np.argsort(-np.round((log["loglik"] - fit.loglik) / SAME_LOGLIK), kind="stable")]
        tables.append(pd.DataFrame(about | {"rank": range(1, len(log) + 1)}).join(log.reset_index(drop=True)))
    return pd.concat(tables)
