"""From a scale's items, however they are coded, to items that start at 0 with higher worse, and their total."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.files import VisitsConfig
from moodcourse.config.scales import SCALES
from moodcourse.data.flow import AGAINST_THE_REST
from moodcourse.data.readers.source import Source

# QIDS adds the worst item of each of nine domains. Of items 6 and 7, and of 8 and 9, only one is answered.
_QIDS_DOMAINS = ((1, 2, 3, 4), (5,), (6, 7, 8, 9), (10,), (11,), (12,), (13,), (14,), (15, 16))
_QIDS_ALTERNATIVES = ((6, 7), (8, 9))
# Items whose printed forms have codes that are not their scores.
_UP_OR_DOWN = ("0 to 6 stand for 0, 1a, 1b, 2a, 2b, 3a and 3b", "{2: 1, 3: 2, 4: 2, 5: 3, 6: 3}")
_OTHER_CODINGS = {("HAMD", 16): ("3 means not assessed", "{3: 0}"), ("BDI", 16): _UP_OR_DOWN, ("BDI", 18): _UP_OR_DOWN}


def item_names(count: int) -> tuple[str, ...]:
    return tuple(f"item_{number}" for number in range(1, count + 1))


def recoded_item(source: Source, column: str, codes: pd.Series, item: str, config: DatasetConfig) -> pd.Series:
    visits = config.visits
    position = next(at for at, parts in enumerate(visits.item_parts) if item in parts)
    highest = config.item_maxima[position]
    values = codes - visits.items_from
    trap = _OTHER_CODINGS.get((config.rating_scale.name.split("-")[0], position + 1))
    source.refuse_any(
        column,
        (values < 0) | (values > highest),
        f"outside the range of item {position + 1} ({item}), {visits.items_from} to {highest + visits.items_from:g}. "
        + (f"If {trap[0]}, write recode: {{{item}: {trap[1]}}}. " if trap and not visits.items_from else "")
        + f"If this is a code for missing, list it, like missing: {{{column}: [9]}}; otherwise check the order of "
        "items, items_from and item_max, or give the code's score under recode.",
    )
    return highest - values if item in visits.reversed else values


def worst_of_alternatives(parts: pd.DataFrame, visits: VisitsConfig) -> pd.DataFrame:
    """From a column for each code under `items` to one for each item."""
    named = zip(item_names(len(visits.items)), visits.item_parts, strict=True)
    return pd.DataFrame({name: reduce(np.fmax, (parts[code] for code in codes)) for name, codes in named})


def total_score(
    source: Source, column: str, items: pd.DataFrame, given: pd.Series | None, config: DatasetConfig
) -> pd.Series:
    """Missing unless enough items are there. Where all are, a given total must agree."""
    scale = config.rating_scale
    is_qids = scale.is_comparable_with(SCALES["qids16"])
    parts, ranges = (_qids_domains(items), (3.0,) * 9) if is_qids else (items, config.item_maxima)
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
        lost = given.notna() & score.isna() & items.notna().any(axis="columns")
        for name, absent in zip(_described(config.visits), items[lost].isna().sum(), strict=True):
            _note(source, config.visits, absent, f"{name} is missing, so the file's total is not used")
    _note_odd_items(source, items, config.visits)
    return score


def _note(source: Source, visits: VisitsConfig, count: int, reason: str) -> None:
    source.flow.record("visits", visits.counted_in, "noted", count, reason)


def _described(visits: VisitsConfig) -> list[str]:
    return [f"item {number} ({' or '.join(parts)})" for number, parts in enumerate(visits.item_parts, 1)]


def _note_odd_items(source: Source, items: pd.DataFrame, visits: VisitsConfig) -> None:
    values = items.to_numpy()
    fractions = int((np.floor(values) < values).any(axis=1).sum())
    _note(source, visits, fractions, "an item is not a whole number, as if imputed, and is used as it is")
    complete = values[~np.isnan(values).any(axis=1)]
    if len(complete) < 2 or len(visits.items) < 2:
        return
    covariance = np.cov(complete, rowvar=False)
    variance = covariance.diagonal()
    with_rest = covariance.sum(axis=1) - variance
    spread = np.sqrt(variance * np.maximum(covariance.sum() - 2 * with_rest - variance, 0))
    correlations = np.divide(with_rest, spread, out=np.zeros(len(spread)), where=spread > 0)
    # Three standard errors below zero, and large enough to matter.
    limit = -max(3 / np.sqrt(len(complete)), 0.1)
    for name, correlation in zip(_described(visits), correlations, strict=True):
        if correlation < limit:
            reason = f"{name} {AGAINST_THE_REST} (r = {correlation:.2f}): check the key reversed"
            _note(source, visits, len(complete), reason)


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
