"""An analysis's flow table in words."""

from collections.abc import Iterator

import pandas as pd


def flow_notes(flow: pd.DataFrame) -> Iterator[str]:
    """Who and what was left out. The visits of a patient who is left out go without saying."""
    told = flow["status"].isin(["excluded", "noted"]) & ~flow["reason"].str.startswith("patient ")
    for row in flow[told].itertuples():
        unit = "randomised patients" if row.unit == "randomised" else row.unit
        yield f"In {row.source}, {unit}{' left out' if row.status == 'excluded' else ''}: {row.count:,} ({row.reason})."
