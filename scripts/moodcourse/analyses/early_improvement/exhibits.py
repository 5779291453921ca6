"""The report's tables, formatted from the saved ones."""

from collections.abc import Iterator, Mapping
from math import nan
from typing import Any

import pandas as pd

from moodcourse.analyses.early_improvement.names import INTERCEPT, MODEL_TITLES, outcome_title, rows_of
from moodcourse.config.early_improvement import LASSO_MODELS
from moodcourse.reporting.document import Exhibit, table
from moodcourse.reporting.formats import (
    BLANK,
    mean_and_sd,
    number,
    p_value,
    percent,
    significant,
    with_interval,
)


def _leading(row: Any) -> list[str]:
    everyone = row.model == "treatment" and getattr(row, "population", "") == "all"
    return [outcome_title(row.outcome, row.week), MODEL_TITLES[row.model] + (", all arms" if everyone else "")]


def discrimination(judged: pd.DataFrame, where: str) -> Exhibit:
    return table(
        f"Discrimination {where}",
        "Treated patients, unless it says all arms. The AUC, with its DeLong interval, is of predictions for a patient "
        "whose trial is unknown. The next column adds the fitted effect of the patient's own trial, which a new "
        "patient would not have.",
        ["Outcome", "Model", "Patients", "Events", "AUC (95% CI)", "With trial effect", "Note"],
        (
            [*_leading(row), f"{row.n:,}", f"{row.events:,}", with_interval(row, "auc", 3),
             number(row.auc_with_trial, 3), row.note]
            for row in judged.itertuples()
        ),
        "tables/performance.csv",
        text_columns=2,
    )  # fmt: skip


def accuracy(judged: pd.DataFrame, where: str) -> Exhibit:
    shares = ["sensitivity", "specificity", "ppv", "npv", "accuracy"]
    return table(
        f"Accuracy and calibration {where}",
        "The outcome is predicted from the threshold upwards; it maximised Youden's index in the training patients. "
        "A lower Brier score is better. Calibration is perfect at intercept 0 and slope 1, and a slope below 1 means "
        "that predictions are too extreme. The file has the intervals.",
        ["Outcome", "Model", "Threshold", "Sens.", "Spec.", "PPV", "NPV", "Accuracy", "Brier",
         "Intercept", "Slope"],
        (
            [*_leading(row), number(row.threshold), *(percent(getattr(row, name)) for name in shares),
             number(row.brier, 3), number(row.calibration_intercept), number(row.calibration_slope)]
            for row in judged.dropna(subset="brier").itertuples()
        ),
        "tables/performance.csv",
        text_columns=2,
    )  # fmt: skip


def comparisons(pairs: pd.DataFrame, where: str) -> Exhibit:
    return table(
        f"What each model adds {where}",
        "Paired DeLong comparisons on the same treated patients, not adjusted for their number.",
        ["Outcome", "Model", "Against", "Gain in AUC (95% CI)", "p", "Note"],
        (
            [*_leading(row), MODEL_TITLES[row.comparator], with_interval(row, "difference", 3), p_value(row.p_value),
             row.note]
            for row in pairs.itertuples()
        ),
        "tables/comparisons.csv",
        text_columns=3,
    )  # fmt: skip


def trials(summary: pd.DataFrame) -> Exhibit:
    comparator = MODEL_TITLES[summary["comparator"].iloc[0]]
    return table(
        "Leaving out one trial at a time",
        "Scaling, screening, the choice of penalty, selection and the refit are all repeated without the trial. "
        "Trials count alike, and intervals come from their spread. The SD of the AUC includes sampling error.",
        ["Outcome", "Model", "Trials", "Mean AUC (95% CI)", "SD", f"Gain over “{comparator}”",
         "Median slope"],
        (
            [*_leading(row), row.trials, with_interval(row, "auc", 3), number(row.auc_sd, 3),
             with_interval(row, "difference", 3), number(row.calibration_slope_median)]
            for row in summary.itertuples()
        ),
        "tables/trials_summary.csv",
        text_columns=2,
    )  # fmt: skip


def models(fitted: pd.DataFrame) -> Exhibit:
    return table(
        "The fitted models",
        "Training patients only, so this AUC is optimistic. The trial SD is on the log-odds scale. "
        "The two models of the total are not penalised.",
        ["Outcome", "Model", "Patients", "Events", "Terms kept", "Penalty", "Trial SD", "Training AUC", "Note"],
        (
            [*_leading(row), f"{row.n:,}", f"{row.events:,}",
             BLANK if pd.isna(row.selected) else f"{row.selected:.0f} of {row.candidates:,.0f}",
             significant(row.penalty, 2), number(row.trial_sd), number(row.auc_training, 3), row.note]
            for row in fitted.itertuples()
        ),
        "tables/models.csv",
        text_columns=2,
    )  # fmt: skip


def coefficients(terms: pd.DataFrame, selection: pd.DataFrame | None) -> Exhibit:
    """The terms of one model of one outcome."""
    first, frequency, selected, resampled = next(terms.itertuples()), {}, "", ""
    if first.model in LASSO_MODELS:
        selected = " Intervals and p-values are descriptive: they ignore that these patients also chose the terms."
    if selection is not None and len(own := selection[selection["model"] == first.model]):
        frequency = dict(zip(own["term"], own["frequency"], strict=True))
        resampled = f" Selection was repeated at the chosen penalty on {own['resamples'].iloc[0]:,} resamples."
    return table(
        f"{outcome_title(first.outcome, first.week)}: the model “{MODEL_TITLES[first.model]}”",
        f"Odds ratios within a trial, from the mixed logistic model.{selected}{resampled} The file has every outcome.",
        ["Term", "Odds ratio (95% CI)", "Descriptive p", *(["Selected in resamples"] if frequency else []), "Note"],
        (
            [row.term, with_interval(row, "odds_ratio"), p_value(row.p_descriptive),
             *([percent(frequency.get(row.term, nan))] if frequency else []), row.note]
            for row in terms[terms["term"] != INTERCEPT].itertuples()
        ),
        "tables/coefficients.csv",
    )  # fmt: skip


def completers(compared: pd.DataFrame) -> Exhibit:
    def side(row: Any, name: str) -> str:
        mean, sd, n = (getattr(row, f"{statistic}_{name}") for statistic in ("mean", "sd", "n"))
        return f"{percent(mean) if row.is_share else mean_and_sd(mean, sd)}; n = {n:,}" if n else BLANK

    return table(
        f"Patients analysed at week {compared['week'].iloc[0]:g}, and those who lack a rating",
        "Means (SD) or shares, among patients who meet the other inclusion rules. The models describe patients who "
        "stay in treatment; a standardised difference beyond 0.1 suggests that those who leave are unlike them.",
        ["Data set", "Characteristic", "Analysed", "Left out", "Standardised difference"],
        (
            [row.dataset, row.covariate, side(row, "analysed"), side(row, "excluded"),
             number(row.standardised_difference)]
            for row in compared.itertuples()
        ),
        "tables/completers.csv",
        text_columns=2,
    )  # fmt: skip


def published_rows(published: Mapping[str, Any], judged: pd.DataFrame) -> Iterator[list[object]]:
    """`judged` holds the built-in cohort's held-out results."""
    primary = rows_of(judged, "response", 6)
    for row in primary[primary["model"].isin(published["auc"])].itertuples():
        yield [f"AUC for response at week 6: {MODEL_TITLES[row.model]}", number(row.auc), published["auc"][row.model]]
