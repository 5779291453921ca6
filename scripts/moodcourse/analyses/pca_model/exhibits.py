"""The report's tables, formatted from the saved ones."""

import pandas as pd

from moodcourse.analyses.pca_model.labels import MODELS
from moodcourse.reporting.document import Exhibit, table
from moodcourse.reporting.formats import (
    BLANK,
    mean_and_sd,
    number,
    percent,
    significant,
    with_interval,
)


def selection(tried: pd.DataFrame) -> Exhibit:
    return table(
        "Number of components",
        f"Held-out error is from {tried['folds'].iloc[0]} folds of patients, each score being predicted from the "
        "patient's other visits. The excess is over the least error, with its standard error paired by patient. "
        "Cp does not pay for having estimated the components, and so tends to ask for too many.",
        ["Components", "Held-out RMSE", "Excess (SE)", "Cp", "Residual variance", "Note"],
        (
            [f"{row.components}{' (chosen)' * row.chosen}", number(row.cv_rmse, 3),
             "least" if row.least_cv else mean_and_sd(row.cv_excess, row.cv_se, 3), number(row.cp, 1),
             number(row.residual_variance), row.note]
            for row in tried.itertuples()
        ),
        "tables/components.csv",
    )  # fmt: skip


def variances(components: pd.DataFrame) -> Exhibit:
    return table(
        "Variances of the components",
        "An eigenvalue of the observed covariance includes the residual variance; the REML variance does not.",
        ["Component", "Eigenvalue", "REML variance", "Share of variance between patients"],
        (
            [row.component, number(row.eigenvalue), number(row.variance), percent(row.variance_share, 1)]
            for row in components.dropna(subset="variance").itertuples()
        ),
        "tables/variances.csv",
    )


def stability(summary: pd.DataFrame) -> Exhibit:
    return table(
        "Stability of the components",
        "Congruence is the absolute cosine between a component and that of the same rank in a resample of patients. "
        "Components with similar variances can trade places, which lowers it without changing the fitted curves.",
        ["Component", "Median congruence", "5th percentile", "Resamples", "Failed"],
        (
            [row.component, number(row.congruence, 3), number(row.congruence_p5, 3), row.resamples, row.failed]
            for row in summary.itertuples()
        ),
        "tables/stability.csv",
    )


def means(cells: pd.DataFrame) -> Exhibit:
    arms = list(cells.groupby("arm", sort=False))
    columns = [[f"{with_interval(row, 'mean', 1)}, n = {row.n:,}" for row in rows.itertuples()] for _, rows in arms]
    return table(
        "Mean score by visit",
        "The model's means with 95% intervals, as if nobody had dropped out; n counts the scores. They are not "
        "adjusted for baseline or trial, so their difference is no primary estimate of a treatment effect.",
        ["Week", *(arm or "All patients" for arm, _ in arms)],
        zip(map(significant, arms[0][1]["week"]), *columns, strict=True),
        "tables/means.csv",
    )


def forecast(steps: pd.DataFrame) -> Exhibit:
    return table(
        f"Forecast of the score at week {significant(steps['endpoint_week'].iloc[0])}",
        "Among patients who have that score, by a model fitted without them.",
        ["Data set", "Visits known", "Patients", "RMSE", "Bias", "Within the 95% band, % (95% CI)"],
        (
            [row.dataset, f"to week {significant(row.through_week)}" if row.visits_known else "none", f"{row.n:,}",
             number(row.rmse), number(row.bias),
             with_interval(row, "coverage", 0, 100)]
            for row in steps.itertuples()
        ),
        "tables/forecast.csv",
        text_columns=2,
    )  # fmt: skip


def comparison(errors: pd.DataFrame) -> Exhibit:
    return table(
        "The PCA model against parametric curves",
        "Each score is predicted from the patient's other visits, by a model fitted without that patient. "
        "A positive excess favours the PCA model; it is paired by patient, on the visits that both predict. "
        "After a failed fit, compare models by the excess and not by the RMSE.",
        ["Data set", "Model", "Scores", "RMSE", "Excess over PCA (95% CI)", "Failed fits"],
        (
            [row.dataset, MODELS[row.model], f"{row.n_visits:,}", number(row.rmse, 3),
             BLANK if row.model == "pca" else with_interval(row, 'excess', 3),
             f"{row.failed} of {row.fits}"]
            for row in errors.itertuples()
        ),
        "tables/comparison.csv",
        text_columns=2,
    )  # fmt: skip


def parametric(terms: pd.DataFrame) -> Exhibit:
    return table(
        "Estimates of the parametric models",
        "Nonlinear mixed models by FOCE. Time is in weeks, and scores count from the bottom of the scale.",
        ["Model", "Arm", "Term", "Estimate", "Standard error", "SD between patients", "Note"],
        (
            [MODELS[row.model], row.arm or "all", row.term, number(row.estimate), significant(row.standard_error, 2),
             number(row.sd), row.note]
            for row in terms.itertuples()
        ),
        "tables/parametric_estimates.csv",
        text_columns=3,
    )  # fmt: skip


def study(cells: pd.DataFrame) -> Exhibit:
    first = next(cells.itertuples())
    return table(
        "Simulation study (simulated data)",
        f"{first.replicates:,} simulated trials of {first.patients:,} patients from each curve. The error is that of "
        "the fitted individual curves against the true ones, at every scheduled visit. Monte Carlo standard errors "
        "are in brackets. Failed fits are counted and do not enter the means.",
        ["True curves", "Model", "RMSE", "Excess over PCA", "Mean components", "Failed fits"],
        (
            [MODELS[row.generator], MODELS[row.model], mean_and_sd(row.rmse, row.rmse_mcse, 3),
             BLANK if row.model == "pca" else mean_and_sd(row.excess, row.excess_mcse, 3),
             number(row.mean_components, 1), row.failed]
            for row in cells.itertuples()
        ),
        "tables/simulation_study.csv",
        text_columns=2,
    )  # fmt: skip
