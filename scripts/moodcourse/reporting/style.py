"""One look for every figure: a journal's column width and colour-blind-safe group colours."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

MM_PER_INCH = 25.4
INK, MUTED, FAINT = "#222222", "#6b6b6b", "#d4d4d4"
# Okabe and Ito's palette without its yellow, then colours from Paul Tol's muted scheme.
_GROUP_COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#332288", "#999933", "#882255", "#44AA99", "#AA4499", "#555555",
)  # fmt: skip

_SETTINGS = {
    "font.family": "DejaVu Sans",
    "font.size": 7,
    "axes.titlesize": 7,
    "axes.labelsize": 7,
    "figure.labelsize": 7,
    "xtick.labelsize": 6.5,
    "ytick.labelsize": 6.5,
    "legend.fontsize": 6.5,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "lines.linewidth": 1.3,
    "text.color": INK,
    # Labels come from users' files, where $ is a character.
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "moodcourse",
}
# Like matplotlib's own settings, the size holds for the whole process.
_size = {"width": 183.0, "dpi": 300.0}


def set_size(settings: Mapping[str, float]) -> None:
    """Take the `width` in millimetres and the `dpi` of the figures that follow."""
    _size.update(width=settings["width"], dpi=settings["dpi"])


def group_colour(group: int) -> str:
    return _GROUP_COLOURS[(group - 1) % len(_GROUP_COLOURS)]


def text_on(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.55 else "black"


def new_figure(height_inches: float, simulated: bool) -> Figure:
    mpl.rcParams.update(_SETTINGS)  # type: ignore[arg-type]
    figure = Figure(figsize=(_size["width"] / MM_PER_INCH, height_inches), layout="constrained")
    if simulated:
        figure.suptitle("Simulated data", x=0.995, ha="right", size=7, style="italic", color=MUTED)
    return figure


def empty_figure(reason: str, simulated: bool) -> Figure:
    """Stands in for a figure that the data give nothing for."""
    figure = new_figure(0.8, simulated)
    figure.text(0.5, 0.5, reason, ha="center", va="center")
    return figure


def panel_grid(area: Figure | SubFigure, count: int, most_columns: int, x_label: str, y_label: str) -> list[Axes]:
    """Panels on common scales, in as few rows as will hold them."""
    rows = math.ceil(count / most_columns)
    grid = area.subplots(rows, math.ceil(count / rows), sharex=True, sharey=True, squeeze=False)
    for unused in grid.flat[count:]:
        unused.remove()
    for axes in grid.flat[:count]:
        axes.tick_params(labelbottom=True)
    for axes in grid[:, 0]:
        axes.set_ylabel(y_label)
    area.supxlabel(x_label)
    return list(grid.flat[:count])


def week_ticks(axes: Axes, last_week: float) -> list[float]:
    """Whole weeks where a few divide the span evenly, as trials are planned."""
    parts = next((parts for parts in (3, 2, 4) if last_week % parts == 0), None)
    ticks = np.linspace(0, last_week, parts + 1) if parts else MaxNLocator(4).tick_values(0, last_week)
    kept = [float(tick) for tick in ticks if 0 <= tick <= last_week]
    axes.set_xticks(kept, [f"{tick:g}" for tick in kept])
    return kept


def save_figure(figure: Figure, paths: Iterable[str | Path]) -> None:
    for path in paths:
        # Without a date, the same results give the same bytes.
        undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}.get(Path(path).suffix)
        figure.savefig(path, dpi=_size["dpi"], metadata=undated)
        # The layout is settled now, and working it out again would take as long as drawing.
        figure.set_layout_engine("none")
