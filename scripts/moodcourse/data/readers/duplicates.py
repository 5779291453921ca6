"""Several rows for one thing: drop the exact repeats, and settle or refuse the rest."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from moodcourse.arrays import Integers
from moodcourse.data.readers.source import Source

# Counts the unwanted rows of a frame under a reason, and returns the others.
Exclude = Callable[[pd.DataFrame, pd.Series, str], pd.DataFrame]


def refuse_rows(source: Source, faulty: pd.DataFrame, fault: str) -> None:
    """`faulty` has columns patient and week, and says which row and column of the source each score came from."""
    if len(faulty):
        faulty = faulty[faulty["column"] == faulty["column"].iloc[0]].sort_values(["patient", "week"], kind="stable")
        source.refuse_any(faulty["column"].iloc[0], pd.Series(True, index=faulty["row"]), fault)


def row_codes(frame: pd.DataFrame, key: list[str]) -> Integers:
    """Numbers that sort as the keys do. The patient comes first, and is not hashed: millions would miss the cache."""
    codes = frame[key[0]].to_numpy(dtype=np.int64)
    for name in key[1:]:
        position, distinct = pd.factorize(frame[name], sort=True, use_na_sentinel=False)
        codes = codes * len(distinct) + position
    return codes


def settle_duplicates(
    source: Source, frame: pd.DataFrame, key: list[str], values: list[str], rule: str, exclude: Exclude
) -> pd.DataFrame:
    """One row for each key. The frame is in file order."""
    if np.diff(np.sort(codes := row_codes(frame, key))).all():
        return frame
    shared = frame[pd.Index(codes).duplicated(keep=False)]
    repeats = shared.duplicated([*key, *values])
    agree = (~repeats).groupby([shared[name] for name in key]).transform("sum") == 1
    conflicts = shared[~agree]
    if rule == "refuse":
        count = (~conflicts.duplicated(key)).sum()
        refuse_rows(
            source,
            conflicts,
            f"one patient has different scores at one time (conflicting duplicates: {count:,}). "
            "Correct them, select one kind of row with where, or set duplicates to first, last or mean.",
        )
    if rule == "mean":
        means = conflicts[~repeats[~agree]].groupby(key)[values].mean()
        frame = frame.copy()
        frame.loc[conflicts.index, values] = conflicts[key].join(means, on=key)[values]
    frame = exclude(frame, (repeats & agree).reindex(frame.index, fill_value=False), "exact duplicate")
    losers = conflicts.duplicated(key, keep="last" if rule == "last" else "first")
    return exclude(frame, losers.reindex(frame.index, fill_value=False), f"conflicting duplicate ({rule})")
