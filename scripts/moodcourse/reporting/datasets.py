"""The report's section on one data set."""

import pandas as pd

from moodcourse.data.dataset import Dataset
from moodcourse.reporting import document
from moodcourse.reporting.formats import listing


def describe_dataset(dataset: Dataset, flow: pd.DataFrame) -> document.Section:
    about, weeks = dataset.description, dataset.visits["week"]
    findings = [
        f"{len(dataset.subjects):,} patients have {len(weeks):,} scores on {about.scale} "
        f"from week {weeks.min():.3g} to week {weeks.max():.3g}."
    ]
    if "arm" in dataset.subjects:
        sizes = dataset.subjects["arm"].value_counts().sort_index()
        arms = [f"{arm} ({size:,}{', control' if arm == about.control else ''})" for arm, size in sizes.items()]
        findings.append(f"Arms: {listing(arms) or 'none recorded'}.")
    if dataset.relapse is not None:
        findings.append(
            f"{len(dataset.relapse):,} patients were randomised into discontinuation, "
            f"and {dataset.relapse['relapsed'].sum():,} relapsed."
        )
    exhibit = flow_table("Rows and patients", flow)
    return document.section(
        f"Data set {about.name}", f"datasets/{about.name}", about.simulated, findings, [], [exhibit]
    )


def flow_table(title: str, flow: pd.DataFrame) -> document.Exhibit:
    return document.table(
        title,
        "For each source and unit, the count read is the counts excluded plus the count used.",
        ["Source", "Unit", "Status", "Reason", "Count"],
        flow[["source", "unit", "status", "reason"]].assign(count=flow["count"].map("{:,}".format)).to_numpy(),
        "tables/flow.csv",
        text_columns=4,
    )
