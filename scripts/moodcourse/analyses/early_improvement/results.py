"""A fit together with what is tabulated about it, as one job hands it to the next."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from moodcourse.analyses.early_improvement.model import Fit
from moodcourse.errors import Refusal

Row = dict[str, Any]
_COLUMNS = {
    "models": [
        "population", "n", "events", "trials", "candidates", "selected", "penalty", "trial_sd", "threshold",
        "auc_training", "converged", "note",
    ],
    "coefficients": [
        "term", "lasso_estimate", "estimate", "standard_error", "odds_ratio", "odds_ratio_low", "odds_ratio_high",
        "p_descriptive", "note",
    ],
    "cross_validation": ["penalty", "selected", "deviance", "deviance_se", "chosen"],
}  # fmt: skip


@dataclass(frozen=True)
class Fitted:
    fit: Fit
    summary: Row
    coefficients: list[Row] = field(default_factory=list)
    cross_validation: list[Row] = field(default_factory=list)


def save_fitted(fitted: Sequence[Fitted], path: str | Path) -> None:
    # Unlike a frozen model, these rows may hold NaN.
    Path(path).write_text(json.dumps([vars(each) | {"fit": each.fit.to_json()} for each in fitted]))


def load_fitted(path: str | Path) -> list[Fitted]:
    return [Fitted(**each | {"fit": Fit.from_json(each["fit"])}) for each in json.loads(Path(path).read_text())]


def fit_tables(fitted: Sequence[Fitted]) -> dict[str, pd.DataFrame]:
    if not any(each.fit.equation for each in fitted):
        first = fitted[0].fit
        raise Refusal(f"No model could be fitted. That of {first.outcome} at week {first.week:g} was {first.note}.")
    rows: dict[str, list[Row]] = {name: [] for name in _COLUMNS}
    for each in fitted:
        fit = each.fit
        stored = {"penalty": fit.penalty, "threshold": fit.threshold, "note": fit.note}
        rows["models"].append(fit.key | each.summary | stored | {"trial_sd": fit.equation and fit.equation.trial_sd})
        rows["coefficients"] += [fit.key | row for row in each.coefficients]
        rows["cross_validation"] += [fit.key | row for row in each.cross_validation]
    return {
        name: pd.DataFrame(rows[name], columns=[*fitted[0].fit.key, *columns]) for name, columns in _COLUMNS.items()
    }
