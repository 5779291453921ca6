"""The frame that the figures share: a panel per outcome, and a colour per model."""

import textwrap
from collections.abc import Iterator, Mapping
from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from moodcourse.analyses.early_improvement.names import MODEL_TITLES, outcome_title, outcomes_in
from moodcourse.reporting.style import MUTED, group_colour, new_figure

Tables = Mapping[str, pd.DataFrame]


def model_colour(model: str) -> str:
    return group_colour(1 + list(MODEL_TITLES).index(model))


def outcome_panels(
    table: pd.DataFrame, row_inches: float, per_row: int = 2
) -> tuple[Figure, Iterator[tuple[Axes, tuple[str, float]]]]:
    """A titled panel for each outcome in the table."""
    outcomes = outcomes_in(table)
    columns = min(per_row, len(outcomes))
    rows = ceil(len(outcomes) / columns)
    figure = new_figure(rows * row_inches + 0.4, bool(table["simulated"].any()))
    panels = [figure.add_subplot(rows, columns, at + 1) for at in range(len(outcomes))]
    for axes, outcome in zip(panels, outcomes, strict=True):
        axes.set_title(outcome_title(*outcome), loc="left", weight="bold")
    return figure, zip(panels, outcomes, strict=True)


def say_why_empty(axes: Axes, rows: pd.DataFrame) -> None:
    reason = next(iter(rows["note"][rows["note"] != ""]), "nothing to show")
    axes.text(0.5, 0.5, textwrap.fill(reason, 30), ha="center", va="center", color=MUTED, transform=axes.transAxes)
    axes.set_axis_off()


def model_legend(figure: Figure, table: pd.DataFrame, *more: Line2D) -> None:
    lines = [Line2D([], [], color=model_colour(name), label=MODEL_TITLES[name]) for name in table["model"].unique()]
    if lines:
        figure.legend(handles=[*lines, *more], loc="outside lower center", ncols=len(lines) + len(more))
