"""The report's section on one data set: the data check."""

import pandas as pd

from moodcourse.data.dataset import Dataset
from moodcourse.data.overview import Overview
from moodcourse.errors import first_few
from moodcourse.reporting import document
from moodcourse.reporting.flow import flow_table
from moodcourse.reporting.formats import (
    BLANK,
    count_and_percent,
    listing,
    mean_and_sd,
    number,
    percent,
)


def describe_dataset(
    dataset: Dataset, flow: pd.DataFrame, overview: Overview, figure: document.Exhibit
) -> document.Section:
    about = dataset.description
    exhibits = [figure, _arms_table(overview.arms), _visits_table(overview), flow_table("Rows and patients", flow)]
    findings, cautions = _findings(dataset, overview), _cautions(flow, overview)
    return document.section(
        f"Data set {about.name}", f"datasets/{about.name}", about.simulated, findings, cautions, exhibits
    )


def _findings(dataset: Dataset, overview: Overview) -> list[str]:
    about, weeks = dataset.description, dataset.visits["week"]
    findings = [
        f"{len(dataset.subjects):,} patients have {len(weeks):,} scores on {about.scale} "
        f"from week {weeks.min():.3g} to week {weeks.max():.3g}."
    ]
    if "arm" in dataset.subjects:
        sizes = overview.arms[["arm", "patients"]].to_numpy()
        arms = [f"{arm} ({size:,}{', control' if arm == about.control else ''})" for arm, size in sizes]
        findings.append(f"Arms: {listing(arms)}.")
    if max(ends := overview.trial_ends) > weeks.min():
        gone = f"{overview.dropped_out:,} ({percent(overview.dropped_out / len(dataset.subjects))})"
        findings.append(
            f"{gone} have no score at week {ends[0]:.3g} or later."
            if len(ends) == 1
            else f"{gone} left before the last visit of their own trial, at week {ends[0]:.3g} to {ends[-1]:.3g}."
        )
    if dataset.relapse is not None:
        findings.append(
            f"{len(dataset.relapse):,} patients were randomised into discontinuation, "
            f"and {dataset.relapse['relapsed'].sum():,} relapsed."
        )
    return findings


def _cautions(flow: pd.DataFrame, overview: Overview) -> list[str]:
    without_baseline = flow.loc[flow["reason"] == "no baseline", "count"].sum()
    cautions = []
    if without_baseline:
        cautions.append(
            f"Patients with no score at or before time 0: {without_baseline:,}. "
            "If the baseline is a column, or time starts at 1, say so in the config."
        )
    if overview.guessed_schedule:
        cautions.append(
            "Patients are seen on their own days and the config gives no schedule, "
            "so results by visit use windows around the typical weeks of their visits."
        )
    if len(late := overview.late_visits):
        cautions.append(
            f"Scores far beyond the study period: {len(late):,}, at week "
            f"{first_few(f'{week:.4g}' for week in sorted(late['week'].unique()))}. Check their times for a slip; "
            "patients/late_visits.csv lists them. No model uses them, and they do not count as attendance."
        )
    if overview.off_schedule:
        cautions.append(
            f"Scores outside every window, or second in one: {overview.off_schedule:,}. "
            "They are left out of results by visit, and stay in the models of the whole course."
        )
    return cautions


def _arms_table(arms: pd.DataFrame) -> document.Exhibit:
    rows = [
        [
            arm.arm,
            f"{arm.patients:,}",
            f"{arm.scores:,}",
            f"{arm.median_visits:g}",
            number(arm.median_last_week, 1),
            count_and_percent(arm.with_baseline, arm.patients),
            mean_and_sd(arm.baseline_mean, arm.baseline_sd),
        ]
        for arm in arms.itertuples()
    ]
    header = ["Arm", "Patients", "Scores", "Visits", "Last week", "With a baseline", "Baseline, mean (SD)"]
    return document.table(
        "Arms", "Visits and the last week are medians over patients.", header, rows, "tables/arms.csv"
    )


def _visits_table(overview: Overview) -> document.Exhibit:
    ended = ["Trial had ended"] if overview.visits["trial_ended"].any() else []
    rows = [
        [
            visit.arm,
            f"{visit.week:.3g}",
            *(
                count_and_percent(count, visit.patients - visit.trial_ended)
                for count in (visit.n, visit.missed, visit.dropped_out)
            ),
            *[f"{visit.trial_ended:,}"] * len(ended),
            mean_and_sd(visit.mean, visit.sd),
            f"{number(visit.median, 1)} ({number(visit.min, 0)} to {number(visit.max, 0)})" if visit.n else BLANK,
        ]
        for visit in overview.visits.itertuples()
    ]
    return document.table(
        "Visits and drop-out",
        "A patient who missed a visit has a later score. One who dropped out has none. Percentages leave out "
        "patients whose trial had ended.",
        ["Arm", "Week", "Scored", "Missed", "Dropped out", *ended, "Mean (SD)", "Median (range)"],
        rows,
        "tables/visits.csv",
    )
