"""The report's tables, from the saved ones."""

from typing import Any

import pandas as pd

from moodcourse.reporting.document import Exhibit, table
from moodcourse.reporting.formats import BLANK, interval, mean_and_sd, number, p_value, percent, with_interval

MOST_CONJUNCTIONS = 15


def with_error(row: Any, name: str) -> str:
    """A percentage with its standard error."""
    return mean_and_sd(100 * getattr(row, name), 100 * getattr(row, f"{name}_se"))


def sample(rows: pd.DataFrame) -> Exhibit:
    return table(
        "The sample",
        "Those analysed are in the domain and have every predictor. The share is weighted. (The paper's Table 1.)",
        ["Data set", "Respondents", "Strata", "PSUs", "Surveyed", "In the domain", "Analysed", "Share"],
        (
            [row.dataset, f"{row.covariate}: {row.value}" if row.covariate else "All"]
            + [f"{count:,}" for count in (row.strata, row.psus, row.n_surveyed, row.n_domain, row.n_analysed)]
            + [percent(row.share_of_analysed, 1)]
            for row in rows.itertuples()
        ),
        "tables/sample.csv",
        text_columns=2,
    )


def outcomes(rows: pd.DataFrame) -> Exhibit:
    return table(
        "The outcomes",
        "The weighted mean of each respondent's rate, or the share with the event, among those eligible.",
        ["Data set", "Outcome", "Eligible", "With an event", "Mean (SE)", "Median (quartiles)"],
        (
            [
                *(row.dataset, row.outcome, f"{row.n:,}", f"{row.n_with_event:,}"),
                mean_and_sd(row.mean, row.mean_se, 3),
                interval(row.median, row.lower_quartile, row.upper_quartile, 3),
            ]
            for row in rows.itertuples()
        ),
        "tables/outcomes.csv",
        text_columns=2,
    )


def trees(rows: pd.DataFrame) -> Exhibit:
    return table(
        "The trees",
        "A bare root is a tree with no split left after pruning. The first split is given by its riskier side.",
        ["Outcome", "Commonest first split", "Trees", "Bare roots", "Mean splits"],
        (
            [
                row.outcome,
                f"{row.term} ({row.first_in_trees})" if row.term else BLANK,
                row.trees,
                row.bare_roots,
                number(row.mean_splits),
            ]
            for row in rows.itertuples()
        ),
        "tables/trees.csv",
        text_columns=2,
    )


def interactions(rows: pd.DataFrame) -> Exhibit:
    return table(
        "Conjunctions in the trees",
        f"The commonest, up to {MOST_CONJUNCTIONS}. One that recurs for any outcome is offered to every lasso.",
        ["Conjunction", "Outcome", "Recurs", "Share of trees"],
        (
            [row.term, row.outcome, "yes" if row.recurs else "no", percent(row.share_of_trees)]
            for row in rows.nlargest(MOST_CONJUNCTIONS, "share_of_trees").itertuples()
        ),
        "tables/interactions.csv",
        text_columns=3,
    )


def coefficients(rows: pd.DataFrame, selection: pd.DataFrame, lassos: pd.DataFrame) -> Exhibit:
    resamples = selection["resamples"].max()
    share = selection.set_index(["outcome", "term"])["share_of_resamples" if resamples else "share_of_folds"]
    cells = {
        (row.outcome, row.term): f"{number(row.ratio)} ({percent(share[row.outcome, row.term])})"
        for row in rows[rows["selected"]].itertuples()
    }
    body = [[term, *(cells.get((name, term), "") for name in lassos["outcome"])] for term in rows["term"].unique()]
    over = f"{resamples:,} resamples of PSUs" if resamples else f"{selection['folds'].max()} cross-fitting folds"
    return table(
        "Ratios from the lassos",
        f"In brackets is the share of {over} that select the term. The ratios are shrunk towards 1 and have no valid "
        f"intervals. Of {len(body)} terms, those that no lasso selects are not shown. (The paper's Table 2.)",
        ["Term", *(f"{row.outcome}, {row.measure}" for row in lassos.itertuples())],
        [*(line for line in body if any(line[1:])), ["Respondents", *(f"{n:,}" for n in lassos["n"])]],
        "tables/coefficients.csv",
    )


def factor(correlations: pd.DataFrame, loadings: pd.DataFrame) -> Exhibit:
    names = list(loadings["outcome"])
    pairs = dict(
        zip(((a, b) for at, a in enumerate(names) for b in names[at + 1 :]), correlations["spearman"], strict=True)
    )
    return table(
        "Do the predictions agree?",
        "Weighted Spearman correlations between the outcomes' predictions, and loadings on one principal-axis factor.",
        ["Outcome", *names[:-1], "Loading"],
        (
            [
                name,
                *(number(pairs[other, name]) if (other, name) in pairs else "" for other in names[:-1]),
                number(loading),
            ]
            for name, loading in zip(names, loadings["loading"], strict=True)
        ),
        "tables/correlations.csv",
    )


def solutions(rows: pd.DataFrame) -> Exhibit:
    return table(
        "Choosing the number of clusters",
        "Apparent AUC of each solution once its middle clusters are merged; concordance for a time to event.",
        ["k", *rows["label"].unique(), "Mean"],
        (
            [
                f"{k}{' (chosen)' if each['chosen'].any() else ''}",
                *(number(auc, 3) for auc in [*each["auc"], each["mean_auc"].iloc[0]]),
            ]
            for k, each in rows.groupby("k")
        ),
        "tables/solutions.csv",
    )


def aucs(apparent: pd.DataFrame, crossfitted: pd.DataFrame) -> Exhibit:
    surveys = dict(list(apparent.groupby("dataset", sort=False)))
    return table(
        "Discrimination",
        "Weighted AUC, or concordance for a time to event, of the three groups and of each outcome's own prediction. "
        "Out of fold, it is the mean over folds with a rough 95% interval from their spread.",
        ["Outcome", "Marker", "Out of fold", "Apparent", *list(surveys)[1:]],
        (
            [
                row.label,
                row.marker,
                with_interval(row, "auc"),
                *(number(each["auc"].iloc[at]) for each in surveys.values()),
            ]
            for at, row in enumerate(crossfitted.itertuples())
        ),
        "tables/auc_out_of_fold.csv",
        text_columns=2,
    )


def screening(title: str, caption: str, rows: pd.DataFrame, source: str) -> Exhibit:
    return table(
        title,
        f"{caption} RR is the high-risk group's relative risk, with its 95% interval. Percentages are weighted, with "
        "design-based standard errors. The high-risk group's risk is the positive predictive value.",
        [
            "Outcome",
            "Events",
            "RR, all others",
            "RR, low risk",
            "Risk if high, %",
            "If intermediate",
            "If low",
            "Sensitivity, %",
        ],
        (
            [
                row.label,
                f"{row.events:,}/{row.n:,}",
                with_interval(row, "rr_vs_others", 1),
                with_interval(row, "rr_vs_low", 1),
            ]
            + [with_error(row, name) for name in ("ppv", "risk_intermediate", "risk_low", "sensitivity")]
            for row in rows.itertuples()
        ),
        f"tables/{source}.csv",
    )


def symptoms(name: str, rows: pd.DataFrame, groups: pd.DataFrame) -> Exhibit:
    sizes = [*groups.sort_values("group", ascending=False)["n"], groups["n"].sum()]
    body = [
        [
            row.term,
            *(with_error(row, group) for group in ("high", "intermediate", "low", "total")),
            number(row.chi2, 1),
            p_value(row.p_value),
            number(row.cramers_v),
        ]
        for row in rows.itertuples()
    ]
    return table(
        f"Predictors by group in {name}",
        "Weighted percentages with standard errors, and Rao-Scott tests. The groups are built from these predictors, "
        "so the tests describe them and confirm nothing. (The paper's Table 4.)",
        ["Predictor", "High risk", "Intermediate", "Low risk", "All", "χ²", "p", "Cramér's V"],
        [*body, ["Respondents", *(f"{size:,}" for size in sizes), "", "", ""]],
        "tables/symptoms.csv",
    )


def portrait(rows: pd.DataFrame) -> Exhibit:
    return table(
        "The high-risk group in words",
        "The leaves of a tree with up to three levels that predicts the group. It approximates the model, and does "
        "not replace it. Shares are weighted.",
        ["Respondents with", "n", "Share of all", "At high risk", "Share of the high-risk group"],
        (
            [row.term, f"{row.n:,}", *map(percent, (row.share, row.high_risk_share, row.share_of_high_risk))]
            for row in rows.itertuples()
        ),
        "tables/portrait.csv",
    )
