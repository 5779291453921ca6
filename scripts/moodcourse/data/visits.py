"""From the rows of a long or wide file to one score per patient and week, with the baseline at week 0."""

import numpy as np
import pandas as pd

from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.files import VisitsConfig
from moodcourse.data.cells import MISSING_NUMBERS, code_key
from moodcourse.data.items import item_names, read_items
from moodcourse.data.patients import one_per_patient
from moodcourse.data.scales import Scale
from moodcourse.data.source import Source, to_weeks

IMPUTED, BASELINE_FLAG = "DTYPE", "ABLFL"
VISIT = ["patient", "week"]


def visit_columns(config: VisitsConfig) -> dict[str, str]:
    named = {getattr(config, key): f"visits.{key}" for key in ("time", "score", "change", "baseline")}
    named.pop(None, None)
    return named | dict.fromkeys(config.wide, "visits.wide") | dict.fromkeys(config.items, "visits.items")


def exclude_imputed(source: Source, config: VisitsConfig) -> None:
    """ADaM marks carried-forward rows by DTYPE. They would pass for observations."""
    if source.has(IMPUTED) and IMPUTED.casefold() not in map(str.casefold, config.where):
        source.exclude(source.labels(IMPUTED).notna() & ~_flagged_baseline(source), "imputed (DTYPE is set)")


def read_visits(source: Source, patient: pd.Series, dataset: DatasetConfig) -> pd.DataFrame:
    """Columns patient, week, score and any items, sorted."""
    config, scale = dataset.visits, dataset.rating_scale
    values = ["score", *item_names(len(config.items))]
    baselines = pd.Series(dtype=float)
    if config.baseline:
        baselines = one_per_patient(source, config.baseline, _scores(source, config.baseline, scale), patient)
    if config.wide:
        source.flow.record("visits", "rows", "used", len(source.rows))
        unit, visits = "cells", _stack_wide(source, patient, config, scale)
        source.flow.record("visits", unit, "read", len(visits))
    else:
        unit, visits = "rows", _read_long(source, patient, baselines, dataset)

    def exclude(frame: pd.DataFrame, unwanted: pd.Series, reason: str) -> pd.DataFrame:
        return source.flow.exclude("visits", unit, frame, unwanted, reason)

    visits = exclude(visits, visits["score"].isna(), "no score, or too few items" if config.items else "no score")
    visits = exclude(visits, visits["week"].isna() & ~visits["flagged"], "no time")
    has_flagged = visits["patient"].isin(visits["patient"][visits["flagged"]])
    visits = exclude(visits, has_flagged & ~visits["flagged"] & (visits["week"] <= 0), "before the baseline")
    visits = visits.assign(week=visits["week"].mask(visits["flagged"], 0.0))

    has_column = visits["patient"].isin(baselines.index)
    last_before = visits["week"].where(visits["week"] <= 0).groupby(visits["patient"]).transform("max")
    visits = exclude(visits, visits["week"] < last_before.mask(has_column, 0.0), "before the baseline")
    visits = visits.assign(week=visits["week"].clip(lower=0.0))

    visits = exclude(visits, _exact_duplicates(visits, values), "exact duplicate")
    visits = _settle_conflicts(source, visits, values, config)
    keep = "last" if config.duplicates == "last" else "first"
    visits = exclude(visits, visits.duplicated(VISIT, keep=keep), f"conflicting duplicate ({config.duplicates})")
    visits = exclude(
        visits, _contradicts_baseline(source, visits, baselines, config), "differs from the baseline column"
    )
    source.flow.record("visits", unit, "used", len(visits))

    added = baselines.drop(visits["patient"][visits["week"] == 0], errors="ignore")
    source.flow.record("visits", "baselines", "added", len(added), f"from the column {config.baseline}")
    baseline_rows = pd.DataFrame({"patient": added.index.astype(int), "week": 0.0, "score": added.to_numpy()})
    return pd.concat([visits[[*VISIT, *values]], baseline_rows]).sort_values(VISIT).reset_index(drop=True)


def _flagged_baseline(source: Source) -> pd.Series:
    if not source.has(BASELINE_FLAG):
        return pd.Series(False, index=source.rows)
    return source.convert(BASELINE_FLAG, lambda text: text.casefold() == "y", bool)


def _scores(source: Source, column: str, scale: Scale, added_to: pd.Series | None = None) -> pd.Series:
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


def _stack_wide(source: Source, patient: pd.Series, config: VisitsConfig, scale: Scale) -> pd.DataFrame:
    weeks = to_weeks(pd.Series(config.wide), config.unit)
    columns = [
        pd.DataFrame({"patient": patient, "week": week, "score": _scores(source, name, scale), "column": name})
        for name, week in weeks.items()
    ]
    return pd.concat(columns).assign(flagged=False).reset_index(names="row")


def _read_long(source: Source, patient: pd.Series, baselines: pd.Series, dataset: DatasetConfig) -> pd.DataFrame:
    config = dataset.visits
    column = config.score or config.change or config.items[0]
    if config.items:
        values = read_items(source, dataset)
    else:
        added_to = patient.map(baselines) if config.change else None
        values = _scores(source, column, dataset.rating_scale, added_to).to_frame("score")
    weeks = to_weeks(_times(source, config), config.unit)
    visits = values.assign(patient=patient, week=weeks, flagged=_flagged_baseline(source), column=column)
    return visits.reset_index(names="row")


def _times(source: Source, config: VisitsConfig) -> pd.Series:
    column = str(config.time)
    if config.time_values:
        known = {code_key(code): time for code, time in config.time_values.items()}
        times = source.convert(column, lambda text: known.get(code_key(text), np.nan), float)
        unknown = times.isna() & source.labels(column, MISSING_NUMBERS).notna()
        source.refuse_any(column, unknown, "this code is not in time_values. Add it, or list it under missing.")
    else:
        times = source.numbers(column, "If the column holds visit codes, give their times in time_values.")
    if config.unit == "study_day":
        source.refuse_any(column, times == 0, "study days have no day 0. Set time_unit: days if these do.")
    return times


def _exact_duplicates(visits: pd.DataFrame, values: list[str]) -> pd.Series:
    """Repeats at a visit whose rows all agree. Where they do not, `first` and `last` need every row."""
    shared = visits[visits.duplicated(VISIT, keep=False)]
    repeats = shared.duplicated([*VISIT, *values])
    versions = (~repeats).groupby([shared["patient"], shared["week"]]).transform("sum")
    return (repeats & (versions == 1)).reindex(visits.index, fill_value=False)


def _refuse_visits(source: Source, faulty: pd.DataFrame, fault: str) -> None:
    if len(faulty):
        faulty = faulty[faulty["column"] == faulty["column"].iloc[0]].sort_values(VISIT, kind="stable")
        source.refuse_any(faulty["column"].iloc[0], pd.Series(True, index=faulty["row"]), fault)


def _settle_conflicts(source: Source, visits: pd.DataFrame, values: list[str], config: VisitsConfig) -> pd.DataFrame:
    if config.duplicates == "refuse":
        _refuse_visits(
            source,
            visits[visits.duplicated(VISIT, keep=False)],
            "one patient has different scores at one time. Correct them, select one kind of row with where, "
            "or set duplicates to first, last or mean.",
        )
    if config.duplicates == "mean":
        means = visits.drop_duplicates([*VISIT, *values]).groupby(VISIT)[values].mean()
        return visits.drop(columns=values).join(means, on=VISIT)
    return visits


def _contradicts_baseline(
    source: Source, visits: pd.DataFrame, baselines: pd.Series, config: VisitsConfig
) -> pd.Series:
    differs = (visits["week"] == 0) & ((visits["score"] - visits["patient"].map(baselines)).abs() > 1e-9)
    if config.duplicates == "refuse":
        _refuse_visits(
            source,
            visits[differs],
            f"the score at time 0 differs from the baseline in '{config.baseline}'. "
            "Correct it, or set duplicates: first to use the baseline column.",
        )
    return differs
