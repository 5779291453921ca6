"""From a long, wide or item-per-row file to one row per assessment, before the baseline is chosen.

Each function gives columns patient, week, flagged (as the baseline), score, any items, and the row and column to quote.
"""

from functools import partial

import numpy as np
import pandas as pd

from moodcourse.cells import code_key
from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.scales import Scale
from moodcourse.data.readers.duplicates import settle_duplicates
from moodcourse.data.readers.items import item_names, recoded_item, total_score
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
    return scores


def from_wide(source: Source, patient: pd.Series, dataset: DatasetConfig) -> pd.DataFrame:
    config, scale = dataset.visits, dataset.rating_scale
    columns = [
        pd.DataFrame({"patient": patient, "week": week, "score": read_scores(source, name, scale), "column": name})
        for name, week in to_weeks(pd.Series(config.wide), config.unit).items()
    ]
    return pd.concat(columns).assign(flagged=False).reset_index(names="row")


def from_long(
    source: Source, patient: pd.Series, baselines: pd.Series, starts: pd.Series | None, dataset: DatasetConfig
) -> pd.DataFrame:
    config = dataset.visits
    column = config.score or config.change or config.items[0]
    if config.items:
        names = enumerate(zip(item_names(len(config.items)), config.items, strict=True))
        values = pd.DataFrame(
            {name: recoded_item(source, item, source.numbers(item), at, dataset) for at, (name, item) in names}
        )
        given = source.numbers(config.score) if config.score else None
        values["score"] = total_score(source, column, values, given, dataset)
    else:
        added_to = patient.map(baselines) if config.change else None
        values = read_scores(source, column, dataset.rating_scale, added_to).to_frame("score")
    weeks = visit_weeks(source, patient, values["score"].notna(), starts)
    visits = values.assign(patient=patient, week=weeks, flagged=source.baseline_flags(), column=column)
    return visits.reset_index(names="row")


def from_item_rows(
    source: Source, patient: pd.Series, starts: pd.Series | None, dataset: DatasetConfig
) -> pd.DataFrame:
    """The rows of one patient and time make one assessment. The total, if there is one, counts as a last item."""
    config = dataset.visits
    column = str(config.score)
    parameter = str(config.parameter)
    count = len(config.items)
    codes = [*config.items, *filter(None, [config.total])]
    position = {code_key(code): at for at, code in enumerate(codes)}
    present = set(map(code_key, source.counts(parameter)))
    for code in config.items:
        if code_key(code) not in present:
            source.find_label(parameter, code, "visits.items")
    if config.total:
        source.find_label(parameter, config.total, "visits.total")
    item = source.convert(parameter, lambda text: position.get(code_key(text), -1), int)
    source.exclude(item < 0, f"{parameter} is not among the items")
    patient = patient[item >= 0]
    values = source.numbers(column)
    item = item[item >= 0]
    for at in range(count):
        values[item == at] = recoded_item(source, column, values[item == at], at, dataset)
    weeks = visit_weeks(source, patient, values.notna(), starts)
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
    items = pd.DataFrame(table[:, :count], index=quoted.index, columns=item_names(count))
    items["score"] = total_score(source, column, items, pd.Series(table[:, count], index=quoted.index), dataset)
    return items.join(quoted[[*visit, "flagged", "column"]]).sort_index().reset_index(names="row")
