"""Judge the frozen models on patients who had no part in fitting them."""

from collections.abc import Iterator, Mapping
from math import erfc, nan
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import erfcinv

from moodcourse.analyses.early_improvement import tables
from moodcourse.analyses.early_improvement.model import Fit, FittedEarlyImprovement
from moodcourse.analyses.early_improvement.patients import outcome_column
from moodcourse.arrays import Flags, Floats
from moodcourse.evaluation.calibration import brier_score, calibration, calibration_curve
from moodcourse.evaluation.net_benefit import net_benefit
from moodcourse.evaluation.roc import auc, delong, delong_difference, roc_curve, rule_accuracy
from moodcourse.lasso.folds import CROSS_VALIDATION_WIDENING
from moodcourse.reporting.declared import Table

# Each model, and a simpler one that it should beat.
COMPARISONS = (
    ("total_continuous", "total"),
    ("items", "total"),
    ("items", "total_continuous"),
    ("interactions", "total"),
    ("interactions", "total_continuous"),
    ("interactions", "items"),
    ("treatment", "interactions"),
)
# A curve is saved for drawing; the AUC uses all of its points.
MOST_ROC_POINTS = 101
ENOUGH_FOR_INTERVALS = 10
JUDGED = (tables.PERFORMANCE, tables.COMPARISONS, tables.ROC_CURVES, tables.CALIBRATION, tables.NET_BENEFIT)


def judge(models: FittedEarlyImprovement, samples: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    """`samples` are the patients of each data set. For their own, cross-validated models must come `out_of_fold`."""
    rows: dict[str, list[dict[str, Any]]] = {table.name: [] for table in JUDGED}
    for dataset, patients in samples.items():
        own = dataset == models.plan.dataset
        crossed = own and models.plan.cross_validated
        unseen = patients[patients["held_out"]] if "held_out" in patients and not crossed else patients
        for (outcome, week), fits in models.by_outcome().items():
            known = unseen.dropna(subset=outcome_column(outcome, week))
            common = {"dataset": dataset, "simulated": patients["simulated"].iloc[0]}
            fitted = [fit for fit in fits if fit.threshold is not None]
            for name, row in _rows(fitted, known, same_trials=own) if fitted else ():
                rows[name].append(common | (_widened(row) if crossed else row))
    return {table: table.frame(rows[table.name]) for table in JUDGED}


def _widened(row: dict[str, Any]) -> dict[str, Any]:
    row = dict(row)
    ranges = {"auc": (0, 1), "difference": (-1, 1)}
    for name in {*ranges, "calibration_intercept", "calibration_slope"} & set(row):
        for end in (f"{name}_low", f"{name}_high"):
            limit = row[name] + CROSS_VALIDATION_WIDENING * (row[end] - row[name])
            row[end] = np.clip(limit, *ranges.get(name, (-np.inf, np.inf)))
    if "auc_se" in row:
        row["auc_se"] *= CROSS_VALIDATION_WIDENING
    if "p_value" in row:
        row["p_value"] = erfc(erfcinv(row["p_value"]) / CROSS_VALIDATION_WIDENING)
    return row


def measures(fit: Fit, patients: pd.DataFrame) -> dict[str, Any]:
    """Discrimination, calibration and accuracy among patients whom the fit applies to and whose outcome is known."""
    observed = _observed(fit, patients)
    counts = {"n": len(observed), "events": int(observed.sum())}
    probability = fit.probability(patients)
    if fit.equation is None:
        probability, observed = probability[:0], observed[:0]
    values = delong(fit.ranking(patients, probability), observed) | {"brier": brier_score(probability, observed)}
    if values["auc_se"] == 0:
        # As for perfect or constant predictions, however few the patients.
        values |= dict.fromkeys(["auc_low", "auc_high", "auc_se"], nan)
    threshold = nan if fit.threshold is None else fit.threshold
    values |= calibration(probability, observed) | {"threshold": threshold}
    values |= rule_accuracy(probability >= fit.thresholds(patients)[: len(observed)], observed)
    note = fit.note if fit.equation is None else _too_few(observed)
    if np.isnan(values["calibration_slope"]) and not np.isnan(values["auc"]):
        note = "; ".join(
            filter(None, [note, "no calibration slope: predictions are constant or separate the outcomes"])
        )
    return counts | values | {"note": note}


def _observed(fit: Fit, patients: pd.DataFrame) -> Flags:
    return patients[outcome_column(fit.outcome, fit.week)].to_numpy() == 1


def _too_few(observed: Flags) -> str:
    if not len(observed):
        return "no patient to judge it on"
    fewest = min(observed.sum(), (~observed).sum())
    if not fewest:
        return "all have the same outcome"
    return "" if fewest >= ENOUGH_FOR_INTERVALS else f"only {fewest} with one of the outcomes: intervals are unreliable"


def _rows(fits: list[Fit], patients: pd.DataFrame, same_trials: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    treated = patients[patients["treated"]]
    for fit in fits:
        populations = {"treated": treated} | ({"all": patients} if fit.model == "treatment" else {})
        for population, members in populations.items():
            members = members[fit.applies_to(members)]
            with_trial = nan
            if same_trials and fit.equation:
                with_trial = auc(fit.ranking(members, fit.probability_in_trial(members)), _observed(fit, members))
            row = fit.key | {"population": population} | measures(fit, members)
            yield "performance", row | {"auc_with_trial": with_trial, "note": row.pop("note")}

    scored = {fit.model: (fit, fit.probability(treated)) for fit in fits if fit.equation}
    observed = _observed(fits[0], treated)
    for fit, probability in scored.values():
        if (known := ~np.isnan(probability)).any():
            ranking = fit.ranking(treated, probability)
            for name, curve in _curves(probability[known], ranking[known], observed[known]).items():
                yield from ((name, fit.key | row) for row in curve.to_dict("records"))
    ranked = {model: (fit, fit.ranking(treated, probability)) for model, (fit, probability) in scored.items()}
    for model, comparator in COMPARISONS:
        if model in scored and comparator in scored:
            (fit, first), (_, second) = ranked[model], ranked[comparator]
            both = ~np.isnan(first + second)
            row = fit.key | {"comparator": comparator, "n": int(both.sum()), "note": _too_few(observed[both])}
            row |= delong_difference(first[both], second[both], observed[both])
            del row["difference_se"]
            yield "comparisons", row


def _curves(probability: Floats, ranking: Floats, observed: Flags) -> dict[str, pd.DataFrame]:
    roc = pd.DataFrame(roc_curve(ranking, observed)._asdict()).drop(columns="thresholds").dropna()
    shown = np.linspace(0, len(roc) - 1, min(len(roc), MOST_ROC_POINTS)).round().astype(int)
    return {
        "roc_curves": roc.iloc[shown],
        "calibration": calibration_curve(probability, observed),
        "net_benefit": net_benefit(probability, observed),
    }
