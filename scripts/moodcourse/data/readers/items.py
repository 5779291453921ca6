"""From a scale's items, however they are coded, to items that start at 0 with higher worse, and their total."""

from collections.abc import Sequence

import pandas as pd

from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.scales import SCALES
from moodcourse.data.readers.source import Source

# QIDS adds the worst item of each of nine domains. Of items 6 and 7, and of 8 and 9, only one is answered.
_QIDS_DOMAINS = ((1, 2, 3, 4), (5,), (6, 7, 8, 9), (10,), (11,), (12,), (13,), (14,), (15, 16))
_QIDS_ALTERNATIVES = ((6, 7), (8, 9))


def item_names(count: int) -> tuple[str, ...]:
    return tuple(f"item_{number}" for number in range(1, count + 1))


def recoded_item(source: Source, column: str, codes: pd.Series, position: int, config: DatasetConfig) -> pd.Series:
    visits, highest = config.visits, config.item_maxima[position]
    item, values = visits.items[position], codes - visits.items_from
    source.refuse_any(
        column,
        (values < 0) | (values > highest),
        f"outside the range of item {position + 1} ({item}), {visits.items_from} to {highest + visits.items_from:g}. "
        f"If this is a code for missing, list it, like missing: {{{column}: [9]}}; otherwise check the order of "
        "items, items_from and item_max.",
    )
    return highest - values if item in visits.reversed else values


def total_score(
    source: Source, column: str, items: pd.DataFrame, given: pd.Series | None, config: DatasetConfig
) -> pd.Series:
    """Missing unless enough items are there. Where all are, a given total must agree."""
    scale = config.rating_scale
    parts, ranges = (_qids_domains(items), (3.0,) * 9) if scale == SCALES["qids16"] else (items, config.item_maxima)
    score = scale.minimum + _total(parts, ranges, config.visits.prorate)
    source.refuse_any(
        column, score > scale.maximum, f"the items add up to more than the range of {scale}. Check item_max and scale."
    )
    if given is not None:
        source.refuse_any(
            column,
            parts.notna().all(axis="columns") & ((given - score).abs() > 1e-6),
            "this total differs from the total of the items. Check items_from and reversed, "
            "or configure only one of the two.",
        )
    return score


def _total(parts: pd.DataFrame, ranges: Sequence[float], most_missing: int) -> pd.Series:
    """The answered parts' share of their own range, applied to the whole range."""
    answered = parts.notna()
    total = parts.sum(axis="columns", min_count=max(1, len(ranges) - most_missing))
    return total * sum(ranges) / answered.dot(list(ranges)).where(total.notna()) if most_missing else total


def _qids_domains(items: pd.DataFrame) -> pd.DataFrame:
    numbered = items.set_axis(range(1, 17), axis="columns")
    for pair in map(list, _QIDS_ALTERNATIVES):
        answer = numbered[pair].max(axis="columns")
        numbered[pair] = pd.concat([answer, answer], axis="columns")
    return pd.concat([numbered[list(each)].max(axis="columns", skipna=False) for each in _QIDS_DOMAINS], axis="columns")
