"""Set a built-in cohort's results beside the figures that the paper prints."""

from collections.abc import Iterator, Mapping
from typing import Any

from moodcourse.reporting import document
from moodcourse.reporting.formats import number
from moodcourse.reporting.tables import Tables

_COUNTS = {"enrolled": ("patients", "read"), "analysed": ("patients", "used"), "randomised": ("randomised", "read")}


def beside_published(published: Mapping[str, Any], training: str, tables: Tables) -> document.Exhibit:
    """`published` holds the paper's figures for each data set that is a built-in cohort."""
    rows = (
        [name, *row] for name, figures in published.items() for row in _rows(name, figures, name == training, tables)
    )
    return document.beside_published((figures["paper"] for figures in published.values()), ["Data set", "Figure"], rows)


def _rows(name: str, figures: Any, trained: bool, tables: Tables) -> Iterator[list[object]]:
    flow = tables["flow"].groupby(["source", "unit", "status"])["count"].sum()
    for what, (unit, status) in _COUNTS.items():
        yield [f"Patients {what}", flow[name, unit, status], figures[what]]
    for row in tables["explained_variance"].itertuples():
        if trained and str(row.k) in figures["r2"]:
            yield [f"R², k = {row.k}", number(row.r2), number(figures["r2"][str(row.k)])]
    windows = tables["relapse_interaction"].drop_duplicates(["dataset", "window_start", "window_weeks"])
    for ours in windows[windows["dataset"] == name].to_dict("records"):
        for theirs in figures["windows"]:
            if (ours["window_start"], ours["window_weeks"]) == (theirs["start"], theirs["weeks"]):
                for arm in ("drug", "placebo"):
                    what = f"Relapses on {arm}, weeks {theirs['start']} to {theirs['start'] + theirs['weeks']}"
                    yield [what, *(f"{side[f'events_{arm}']}/{side[f'n_{arm}']}" for side in (ours, theirs))]
