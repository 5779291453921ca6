"""The report's tables, formatted from the saved ones."""

from typing import Any

import pandas as pd

from moodcourse.reporting.document import Exhibit, table
from moodcourse.reporting.formats import (
    BLANK,
    count_and_percent,
    mean_and_sd,
    number,
    p_value,
    percent,
    significant,
    with_interval,
)

TARGETS = {"fast": "Fast", "responder": "Responder"}


def models(fits: pd.DataFrame, curves: pd.DataFrame, title: str) -> Exhibit:
    keys = ["model", "arm", "basis", "covariance", "arm_effect", "classes"]
    shares = {
        key: ", ".join(number(100 * share, 0) for share in classes["share"])
        for key, classes in curves.drop_duplicates([*keys, "group"]).groupby(keys)
    }
    names = [
        name
        for name in ("arm", "basis", "covariance", "random", "arm_effect")
        if not fits[name].isin(["all", "visit means", "none"]).all()
    ]
    return table(
        title,
        "The chosen model (✓) has the lowest BIC among those that have no fault and follow the observed means. Entropy "
        "near 1 means that patients are classified surely. "
        "Reached is how many starts found the best optimum. The file also has AIC, SABIC and ICL.",
        [
            *(name.replace("_", " ").capitalize() for name in names),
            "Classes",
            "Parameters",
            "Log-likelihood",
            "BIC",
            "Entropy",
            "Shares, %",
            "Reached",
            "Note",
        ],
        (
            [
                *(getattr(row, name) for name in names),
                f"{'✓ ' * row.chosen}{row.classes}",
                number(row.n_parameters, 0),
                number(row.loglik),
                number(row.bic, 1),
                number(row.entropy),
                shares.get(tuple(getattr(row, key) for key in keys), BLANK),
                f"{row.times_reached}/{row.starts}",
                row.note,
            ]
            for row in fits.itertuples()
        ),
        "tables/models.csv",
        text_columns=len(names),
    )


def likelihood_ratio(tests: pd.DataFrame) -> Exhibit:
    return table(
        "Bootstrap tests of the number of classes",
        "Data are simulated from the smaller model on the observed visits. The test compares with normal classes, "
        "so a skewed single population is rejected too. p cannot be below 1/(replicates + 1).",
        ["Classes", "Statistic", "Replicates", "As large", "p"],
        (
            [
                f"{row.null_classes} against {row.classes}",
                number(row.statistic, 1),
                row.replicates,
                row.exceedances,
                p_value(row.p_value),
            ]
            for row in tests.itertuples()
        ),
        "tables/likelihood_ratio.csv",
    )


def sizes(classes: pd.DataFrame) -> Exhibit:
    return table(
        "Patients by most probable class",
        "Certainty is the members' mean probability of their class. Odds of being correct should exceed 5.",
        ["Data set", "Arm", "Class", "Patients", "Certainty", "Odds correct", "Note"],
        (
            [
                row.dataset,
                row.arm or "all",
                row.label,
                f"{row.n:,} ({percent(row.share)})",
                number(row.mean_probability),
                number(row.odds_correct, 1),
                row.note,
            ]
            for row in classes.itertuples()
        ),
        "tables/classes.csv",
        text_columns=3,
    )


def shares(by_arm: pd.DataFrame) -> Exhibit:
    return table(
        "Class shares by arm",
        "From the model, so unsure patients count in part. Shares in an arm are standardised over the trials and the "
        "other membership covariates; the crude share is not.",
        ["Arm", "Class", "Percent (95% CI)", "Crude", "Note"],
        (
            [
                row.arm or "all",
                row.label,
                with_interval(row, "share", 1, 100),
                number(100 * row.crude_share, 1),
                row.note,
            ]
            for row in by_arm.itertuples()
        ),
        "tables/shares.csv",
        text_columns=2,
    )


def contrasts(arms: pd.DataFrame) -> Exhibit:
    return table(
        f"Class shares against {arms['control'].iloc[0]}",
        "The number needed to treat (NNT) puts one more patient in the class; a negative one takes one out. It is "
        "given "
        "only where the arm acts on the shares and the class's label is secure.",
        ["Arm", "Class", "Difference, points (95% CI)", "NNT (95% CI)", "Crude NNT", "Note"],
        (
            [
                row.arm,
                row.label,
                with_interval(row, "difference", 1, 100),
                with_interval(row, "nnt", 1),
                number(row.crude_nnt, 1),
                row.note,
            ]
            for row in arms.itertuples()
        ),
        "tables/nnt.csv",
        text_columns=2,
    )


def falls(classes: pd.DataFrame) -> Exhibit:
    return table(
        "How far each class improves",
        "The fall in the class's mean score from baseline to where its data end: the last visit that ten of its "
        "members, "
        "and a fifth of them, attended. A responder class falls by at least 50%.",
        ["Class", "Week", "Fall, % (95% CI)", "Label", "Note"],
        (
            [
                row.label,
                f"{row.week:.3g}",
                with_interval(row, "fall", 0),
                "secure" if row.secure else "insecure",
                row.note,
            ]
            for row in classes.itertuples()
        ),
        "tables/class_falls.csv",
    )


def parameters(estimates: pd.DataFrame) -> Exhibit:
    return table(
        "Estimates of the chosen mixture",
        "Time is in weeks. Effects add to every class's mean. Variances are between patients of one class. "
        "Membership is in log odds against the last.",
        ["Part", "Class", "Term", "Estimate", "Standard error", "Note"],
        (
            [
                row.part,
                "all" if pd.isna(row.group) else int(row.group),
                row.term,
                significant(row.estimate),
                significant(row.standard_error),
                row.note,
            ]
            for row in estimates.itertuples()
        ),
        "tables/estimates.csv",
        text_columns=3,
    )


def variance_explained(explained: pd.DataFrame, classes: int) -> Exhibit:
    shown = explained[(explained["model"] != "growth mixture") | (explained["classes"] == classes)]
    return table(
        f"Variance explained at week {explained['week'].iloc[0]:g}",
        "Explained is the model's own variance between classes over the total. As assigned takes each patient's most "
        "probable class for the true one, which flatters the model. (The paper's Table 1.)",
        ["Model", "Arm", "Explained", "As assigned", "SD left"],
        (
            [
                ", ".join(filter(pd.notna, [row.model, row.basis, row.covariance])),
                row.arm or "all",
                percent(row.r2),
                percent(row.r2_assigned),
                number(row.within_sd, 1),
            ]
            for row in shown.itertuples()
        ),
        "tables/variance_explained.csv",
        text_columns=2,
    )


def withdrawals(leaving: pd.DataFrame, labels: list[str]) -> Exhibit:
    return table(
        "Drop-out and withdrawals",
        "n (%) of the class in that arm, by most probable class. The file also has shares weighted by class "
        "probability. (The paper's Table 2.)",
        ["Arm", "Reason", *labels],
        (
            [arm or "all", reason, *map(count_and_percent, rows["count"], rows["n"])]
            for (arm, reason), rows in leaving.groupby(["arm", "reason"], sort=False)
        ),
        "tables/withdrawals.csv",
        text_columns=2,
    )


def cross_classification(cross: pd.DataFrame) -> Exhibit:
    return table(
        "Mixture classes against latent classes",
        "Patients by their most probable class in each model. (The paper's Table 3.)",
        ["Latent class", *cross.drop_duplicates("group")["label"]],
        ([rows["latent_label"].iloc[0], *rows["n"]] for _, rows in cross.groupby("latent_group")),
        "tables/cross_classification.csv",
    )


def rules_against_class(rules: pd.DataFrame) -> Exhibit:
    def spread(row: Any) -> str:
        ranges = [(row.cutoff_1_low, row.cutoff_1_high), (row.cutoff_2_low, row.cutoff_2_high)]
        return "; ".join(f"{number(low, 0)} to {number(high, 0)}" for low, high in ranges if pd.notna(low)) or BLANK

    return table(
        f"Early rules against the class ({rules['n'].iloc[0]:,} patients)",
        "Percentages. Out-of-bag (OOB) values judge each cut-off on patients who did not choose it, and the range "
        "holds 95% of the resampled cut-offs. All of them flatter the rules, since the classes were built from these "
        "very scores. J is the Youden index. (The paper's Table 4.)",
        ["Class", "Rule", "OOB sens.", "OOB spec.", "Sens.", "Spec.", "PPV", "NPV", "J", "Cut-off range"],
        (
            [
                TARGETS[row.target],
                row.rule,
                number(100 * row.oob_sensitivity, 0),
                number(100 * row.oob_specificity, 0),
                *_accuracy(row),
                spread(row),
            ]
            for row in rules.itertuples()
        ),
        "tables/prediction_rules.csv",
        text_columns=2,
    )


def rules_elsewhere(rules: pd.DataFrame) -> Exhibit:
    first = rules.iloc[0]
    by_response = first["standard"] == "response"
    return table(
        f"The same rules against {'observed response' if by_response else 'the class'} "
        f"in {first['dataset']} ({first['n']:,} patients)",
        "Percentages. "
        + (
            "Response is a fall of at least 50% at the last visit, among those seen then."
            if by_response
            else "Classes and cut-offs are frozen."
        ),
        ["Found for", "Rule", "Sens.", "Spec.", "PPV", "NPV", "J", "AUC (95% CI)", "Note"],
        (
            [TARGETS[row.target], row.rule, *_accuracy(row), with_interval(row, "auc"), row.note]
            for row in rules.itertuples()
        ),
        "tables/prediction_rules.csv",
        text_columns=2,
    )


def _accuracy(row: Any) -> list[str]:
    return [
        *(number(100 * share, 0) for share in (row.sensitivity, row.specificity, row.ppv, row.npv)),
        number(row.youden),
    ]


def comparison(compared: pd.DataFrame, labels: list[str], title: str, file: str, source: str) -> Exhibit:
    def cell(row: Any) -> str:
        return count_and_percent(int(row.count), int(row.n)) if row.value else mean_and_sd(row.mean, row.sd)

    rows, by_arm = [], bool((compared["arm"] != "").any())
    for (arm, name, value), classes in compared.groupby(["arm", "covariate", "value"], sort=False):
        first = next(classes.itertuples())
        cells = [BLANK] * len(labels) if pd.isna(first.group) else list(map(cell, classes.itertuples()))
        rows.append(
            [*[arm] * by_arm, f"{name}: {value}" if value else name, *cells, p_value(first.p_value), first.note]
        )
    return table(
        title,
        "Mean (SD) or n (%) by most probable class. The test allows for errors of assignment (BCH), and is not "
        f"adjusted for the number of tests; the file has the corrected means. {source}",
        [*["Arm"] * by_arm, "Characteristic", *labels, "p", "Note"],
        rows,
        f"tables/{file}.csv",
        text_columns=1 + by_arm,
    )


def course(visits: pd.DataFrame) -> Exhibit:
    return table(
        "Clinical course",
        "Observed scores by most probable class. Response is a fall of at least 50%. (The paper's Table 6.)",
        ["Week", "Class", "Patients", "Score, mean (SD)", "Change, mean (SD)", "Responders", "Remitters"],
        (
            [
                f"{row.week:.3g}",
                row.label,
                f"{row.n:,}",
                mean_and_sd(row.mean, row.sd),
                mean_and_sd(row.change, row.change_sd),
                count_and_percent(row.responders, row.n_change),
                BLANK if pd.isna(row.remitters) else count_and_percent(int(row.remitters), row.n),
            ]
            for row in visits.itertuples()
        ),
        "tables/course.csv",
        text_columns=2,
    )
