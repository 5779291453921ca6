"""The frame that the figures share: a panel per outcome, and a colour per model."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from moodcourse.analyses.early_improvement.names import MODEL_TITLES, outcome_title, outcomes_in
from moodcourse.reporting.style import MUTED, group_colour, legend_below, new_panels, wrapped


def model_colour(model: str) -> str:
    return group_colour(1 + list(MODEL_TITLES).index(model))


def outcome_panels(
    table: pd.DataFrame, row_inches: float, per_row: int = 2
) -> tuple[Figure, Iterator[tuple[Axes, tuple[str, float]]]]:
    """A titled panel for each outcome in the table."""
    outcomes = outcomes_in(table)
    figure, panels = new_panels(len(outcomes), per_row, row_inches, bool(table["simulated"].any()))
    for axes, outcome in zip(panels, outcomes, strict=True):
        axes.set_title(outcome_title(*outcome), loc="left")
    return figure, zip(panels, outcomes, strict=True)


def say_why_empty(axes: Axes, rows: pd.DataFrame) -> None:
    reason = next(iter(rows["note"][rows["note"] != ""]), "nothing to show")
    axes.text(0.5, 0.5, wrapped(reason, axes, 6), ha="center", va="center", color=MUTED, transform=axes.transAxes)
    axes.set_axis_off()


def model_legend(figure: Figure, table: pd.DataFrame, *more: Line2D) -> None:
    lines = [Line2D([], [], color=model_colour(name), label=MODEL_TITLES[name]) for name in table["model"].unique()]
    if lines:
        legend_below(figure, [*lines, *more])
