"""A flow table as the report shows it, and in words."""

from collections.abc import Iterator

import pandas as pd

from moodcourse.reporting.declared import Table, count, label

FLOW = Table(
    "flow",
    [
        label("source", "Source"),
        label("unit", "Unit"),
        label("status", "Status"),
        label("reason", "Reason"),
        count("count", "Count"),
    ],
    "{title}",
    "For each source and unit, the count read is the counts excluded plus the count used.",
)


def count_used(flow: pd.DataFrame, dataset: str) -> int:
    """Of the first unit that the table counts, which is the people."""
    return int(flow["count"][(flow["source"] == dataset) & (flow["status"] == "used")].iloc[0])


def flow_notes(flow: pd.DataFrame) -> Iterator[str]:
    """Who and what was left out. The visits of a patient who is left out go without saying."""
    told = flow["status"].isin(["excluded", "noted"]) & ~flow["reason"].str.startswith("patient ")
    for row in flow[told].itertuples():
        unit = "randomised patients" if row.unit == "randomised" else row.unit
        yield f"In {row.source}, {unit}{' left out' if row.status == 'excluded' else ''}: {row.count:,} ({row.reason})."
