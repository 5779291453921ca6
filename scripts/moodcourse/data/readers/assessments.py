"""From a long, wide or item-per-row file to one row per assessment, before the baseline is chosen.

Each function gives columns patient, week, flagged (as the baseline), score, any items, and the row and column to quote.
"""

import re
from functools import partial

import numpy as np
import pandas as pd

from moodcourse.cells import MISSING_NUMBERS, code_key
from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.files import VisitsConfig
from moodcourse.config.scales import Scale
from moodcourse.data.readers.dates import read_dates
from moodcourse.data.readers.duplicates import settle_duplicates
from moodcourse.data.readers.items import recoded_item, total_score, worst_of_alternatives
from moodcourse.data.readers.missing_codes import refuse_likely_codes
from moodcourse.data.readers.source import Source
from moodcourse.data.readers.times import to_weeks, visit_weeks


def read_scores(source: Source, column: str, scale: Scale, added_to: pd.Series | None = None) -> pd.Series:
    scores = source.numbers(column)
    if added_to is not None:
        # Rounding keeps 10.1 + -10.1 inside the range.
        scores = (scores + added_to).round(9)
    source.refuse_any(
        column,
        (scores < scale.minimum) | (scores > scale.maximum),
        f"{'the score' if added_to is None else 'baseline plus change'} is outside the range of {scale}. "
        f"If this is a code for missing, list it, like missing: {{{column}: [999]}}; otherwise check scale.",
    )
    if added_to is None:
        refuse_likely_codes(source, column, scores, measure=True)
    return scores


def from_wide(source: Source, patient: pd.Series, starts: pd.Series | None, dataset: DatasetConfig) -> pd.DataFrame:
    config = dataset.visits
    scores = {name: read_scores(source, name, dataset.rating_scale) for name in config.wide}
    if config.start and starts is None:
        days = [read_dates(source, str(time)).where(scores[name].notna()) for name, time in config.wide.items()]
        starts = pd.concat(days, axis="columns").min(axis="columns").groupby(patient).min()
    columns = []
    for name, time in config.wide.items():
        if isinstance(time, str):
            weeks = visit_weeks(source, time, patient, scores[name].notna(), starts)
        else:
            weeks = to_weeks(pd.Series(time, source.rows), config.unit)
        columns.append(pd.DataFrame({"patient": patient, "week": weeks, "score": scores[name], "column": name}))
    return pd.concat(columns).assign(flagged=False).reset_index(names="row")


def from_long(
    source: Source, patient: pd.Series, baselines: pd.Series, starts: pd.Series | None, dataset: DatasetConfig
) -> pd.DataFrame:
    config = dataset.visits
    column = config.score or config.change or config.item_codes[0]
    if config.items:
        parts = {code: recoded_item(source, code, source.numbers(code), code, dataset) for code in config.item_codes}
        values = worst_of_alternatives(pd.DataFrame(parts), config)
        given = source.numbers(config.score) if config.score else None
        values["score"] = total_score(source, column, values, given, dataset)
    else:
        added_to = patient.map(baselines) if config.change else None
        values = read_scores(source, column, dataset.rating_scale, added_to).to_frame("score")
    weeks = visit_weeks(source, str(config.time), patient, values["score"].notna(), starts)
    visits = values.assign(patient=patient, week=weeks, flagged=source.baseline_flags(), column=column)
    return visits.reset_index(names="row")


def from_item_rows(
    source: Source, patient: pd.Series, starts: pd.Series | None, dataset: DatasetConfig
) -> pd.DataFrame:
    """The rows of one patient and time make one assessment. The total, if there is one, counts as a last item."""
    config = dataset.visits
    column = str(config.score)
    parameter = str(config.parameter)
    count = len(config.item_codes)
    codes = [*config.item_codes, *filter(None, [config.total])]
    position = {code_key(code): at for at, code in enumerate(codes)}
    present = set(map(code_key, source.counts(parameter)))
    for parts in config.item_parts:
        if present.isdisjoint(map(code_key, parts)):
            source.find_label(parameter, parts[0], "visits.items")
    if config.total:
        source.find_label(parameter, config.total, "visits.total")
    _refuse_unlisted_alternatives(source, patient, config)
    item = source.convert(parameter, lambda text: position.get(code_key(text), -1), int)
    source.exclude(item < 0, f"{parameter} is not among the items")
    patient = patient[item >= 0]
    item = item[item >= 0]
    for code, replacements in config.item_recodes.items():
        source.recode(column, item == position[code_key(code)], replacements)
    values = source.numbers(column)
    for at, code in enumerate(config.item_codes):
        values[item == at] = recoded_item(source, column, values[item == at], code, dataset)
    weeks = visit_weeks(source, str(config.time), patient, values.notna(), starts)
    flagged = source.baseline_flags()
    rows = pd.DataFrame({"patient": patient, "week": weeks.mask(flagged & weeks.isna(), 0.0), "item": item})
    rows = rows.assign(value=values, flagged=flagged, column=column).reset_index(names="row")

    exclude = partial(source.flow.exclude, "visits", "rows")
    visit = ["patient", "week"]
    rows = exclude(rows, rows["value"].isna(), "no score")
    rows = exclude(rows, rows["week"].isna(), "no time")
    rows["flagged"] = rows.groupby(visit)["flagged"].transform("any")
    rows = settle_duplicates(source, rows, [*visit, "item"], ["value"], config.duplicates, exclude)
    source.flow.record("visits", "rows", "used", len(rows))

    # An assessment is quoted by its last item, which is the total if it has one.
    quoted = rows.sort_values([*visit, "item"]).drop_duplicates(visit, keep="last").set_index("row")
    table = np.full((len(quoted), count + 1), np.nan)
    table[rows.groupby(visit).ngroup(), rows["item"]] = rows["value"]
    items = worst_of_alternatives(pd.DataFrame(table[:, :count], quoted.index, config.item_codes), config)
    items["score"] = total_score(source, column, items, pd.Series(table[:, count], index=quoted.index), dataset)
    return items.join(quoted[[*visit, "flagged", "column"]]).sort_index().reset_index(names="row")


def _refuse_unlisted_alternatives(source: Source, patient: pd.Series, config: VisitsConfig) -> None:
    """With only part A of an item listed, every visit that was rated on part B would lose its total."""
    parameter = str(config.parameter)
    listed = {code_key(code): at for at, parts in enumerate(config.item_parts) for code in parts}
    stems = {key[:-1]: at for key, at in listed.items() if re.search(r"\d[a-z]$", key)}
    unlisted = {key for key in map(code_key, source.counts(parameter)) if key[:-1] in stems and key not in listed}
    if not unlisted:
        return
    keys = source.convert(parameter, code_key)
    item = keys.map(listed | {key: stems[key[:-1]] for key in unlisted})
    rated = source.labels(str(config.score), MISSING_NUMBERS).notna()
    visit = [patient, source.convert(str(config.time), code_key), item.fillna(-1)]
    source.refuse_any(
        parameter,
        rated & keys.isin(unlisted) & ~(rated & keys.isin(listed)).groupby(visit).transform("any"),
        "this part of an item was rated in place of the one under items. List both as one item, like "
        "[HAMD116A, HAMD116B], or leave these rows out with where.",
    )
