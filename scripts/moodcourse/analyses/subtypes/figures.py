"""The figures, drawn from saved tables."""

from math import ceil
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from moodcourse.reporting.style import FAINT, INK, MUTED, group_colour, new_figure

_GROUPS = {3: ("High risk", group_colour(6)), 2: ("Intermediate", MUTED), 1: ("Low risk", group_colour(1))}
_LABEL_GAP = 6.5


def profiles_figure(clusters: pd.DataFrame, solutions: pd.DataFrame) -> Figure:
    counts, chosen = clusters["k"].unique(), solutions.loc[solutions["chosen"], "k"].iloc[0]
    columns = min(len(counts), 3)
    rows = ceil(len(counts) / columns)
    figure = new_figure(0.9 + 1.9 * rows, bool(clusters["simulated"].any()))
    for place, k in enumerate(counts):
        axes = figure.add_subplot(rows, columns, place + 1)
        _draw_profiles(axes, clusters[clusters["k"] == k])
        axes.set_title(
            f"k = {k}{', chosen' if k == chosen else ''}", loc="left", weight="bold" if k == chosen else None
        )
    figure.supylabel("Mean percentile of the prediction")
    handles = [Line2D([], [], color=colour, marker="o", ms=3, label=name) for name, colour in _GROUPS.values()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure


def _draw_profiles(axes: Axes, solution: pd.DataFrame) -> None:
    outcomes, below = solution["outcome"].unique(), -np.inf
    lines = sorted((rows for _, rows in solution.groupby("cluster")), key=lambda rows: rows["mean_percentile"].iloc[-1])
    for rows in lines:
        last, colour = rows.iloc[-1], _GROUPS[rows["group"].iloc[0]][1]
        axes.plot(range(len(outcomes)), rows["mean_percentile"], color=colour, marker="o", ms=3)
        below = max(last["mean_percentile"], below + _LABEL_GAP)
        axes.text(len(outcomes) - 0.85, below, f"{last['share']:.0%}", color=colour, va="center", size=6)
    axes.set_xticks(range(len(outcomes)), [fill(name, 18) for name in outcomes], rotation=25, ha="right")
    axes.set(xlim=(-0.3, len(outcomes) - 0.4), ylim=(0, 100))


def risks_figure(screening: pd.DataFrame, crossfitted: pd.DataFrame) -> Figure:
    """The training survey comes first in `screening`."""
    surveys = list(screening.groupby("dataset", sort=False))
    series = [("Out of fold", crossfitted, INK, INK), ("Apparent", surveys[0][1], MUTED, "white")]
    series += [(name, rows, group_colour(at), group_colour(at)) for at, (name, rows) in enumerate(surveys[1:], start=1)]
    figure = new_figure(1.2 + 0.13 * len(series) * len(crossfitted), bool(screening["simulated"].any()))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, (column, others) in zip(
        panels, {"rr_vs_others": "all others", "rr_vs_low": "low risk"}.items(), strict=True
    ):
        axes.axvline(1, color=FAINT, lw=0.8)
        for at, (_, rows, colour, face) in enumerate(series):
            y = np.arange(len(rows)) + 0.6 * ((at + 0.5) / len(series) - 0.5)
            for place, low, high in zip(y, rows[f"{column}_low"], rows[f"{column}_high"], strict=True):
                axes.plot([low, high], [place, place], color=colour, lw=0.9)
            axes.plot(rows[column].where(rows[column] > 0), y, "o", ms=3.5, color=colour, mfc=face, mew=0.8)
        axes.set_xlabel(f"Relative risk, high risk against {others}")
    ends = pd.concat(table.filter(like="rr_vs") for _, table, _, _ in series).to_numpy(dtype=float)
    shown = np.append(ends[ends > 0], [0.8, 2])
    panels[0].set(xscale="log", xlim=(shown.min() / 1.1, shown.max() * 1.1), ylim=(len(crossfitted) - 0.5, -0.5))
    panels[0].xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if shown.max() < 500 * shown.min() else (1,)))
    panels[0].xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    panels[0].xaxis.set_minor_formatter(NullFormatter())
    panels[0].set_yticks(range(len(crossfitted)), crossfitted["label"])
    if len(shown) == 2:
        panels[0].text(0.5, 0.5, "Not estimable", transform=panels[0].transAxes, ha="center", color=MUTED)
    handles = [Line2D([], [], color=colour, mfc=face, marker="o", ms=3.5, lw=0.9) for _, _, colour, face in series]
    figure.legend(handles, [name for name, *_ in series], loc="outside lower center", ncols=min(len(series), 5))
    return figure
