"""Figures of every model that was fitted: BIC, mean curves and starts."""

from collections.abc import Callable, Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from moodcourse.analyses.growth_mixture.figures import Tables
from moodcourse.reporting.formats import number
from moodcourse.reporting.style import INK, MUTED, group_colour, new_figure, panel_grid, week_ticks

MODEL = ["model", "basis", "covariance", "classes"]
_FAMILY_COLOURS = ("#332288", "#AA4499", "#44AA99", "#999933", "#882255")


def selection_figure(tables: Tables, score_label: str, simulated: bool) -> Figure:
    models = tables["models"].query("arm == 'all'").dropna(subset="bic")
    mixtures, latent = (models[models["model"] == name] for name in ("growth_mixture", "latent_classes"))
    figure = new_figure(3.2, simulated)
    panels = list(figure.subplots(1, 1 + bool(len(latent)), squeeze=False).flat)
    bases = list(mixtures["basis"].unique())
    kinds = mixtures["covariance"][mixtures["classes"] > 1].unique().tolist() or ["shared"]
    for at, basis in enumerate(bases):
        for covariance in kinds:
            family = mixtures[
                (mixtures["basis"] == basis) & ((mixtures["covariance"] == covariance) | (mixtures["classes"] == 1))
            ]
            dashes = "-" if covariance == "shared" else "--"
            _bic_line(
                panels[0],
                family,
                _FAMILY_COLOURS[at % len(_FAMILY_COLOURS)],
                dashes,
                f"{basis}, {covariance} covariance",
            )
    panels[0].set_title("Growth mixtures")
    if len(latent):
        _bic_line(panels[1], latent, INK, "-", "")
        panels[1].set_title("Latent classes")
    marks = [
        Line2D([], [], marker="o", ls="", ms=3.5, color=MUTED),
        Line2D([], [], marker="o", ls="", ms=3.5, color=MUTED, mfc="white"),
        Line2D([], [], marker="o", ls="", ms=9, color=INK, mfc="none", mew=0.8),
    ]
    lines, families = panels[0].get_legend_handles_labels()
    names = [*families, "Eligible", "Has a fault", "Chosen"]
    figure.legend([*lines, *marks], names, loc="outside lower center", ncols=min(4, (len(names) + 1) // 2))
    return figure


def _bic_line(axes: Axes, family: pd.DataFrame, colour: str, dashes: str, name: str) -> None:
    family = family.sort_values("classes")
    axes.plot(family["classes"], family["bic"], color=colour, ls=dashes, lw=1, label=name)
    faces = [colour if eligible else "white" for eligible in family["eligible"]]
    axes.scatter(family["classes"], family["bic"], 13, faces or None, edgecolors=colour, lw=0.8, zorder=3)
    chosen = family[family["chosen"]]
    axes.scatter(chosen["classes"], chosen["bic"], 80, "none", edgecolors=INK, lw=0.8, zorder=3)
    axes.set(xlabel="Classes", ylabel="BIC (lower is better)")
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(lambda value, _: number(value, 0))


def mean_curves_figure(tables: Tables, score_label: str, simulated: bool) -> Figure:
    def draw(axes: Axes, curves: pd.DataFrame) -> None:
        for group, curve in curves.groupby("group"):
            axes.plot(
                curve["week"], curve["score"], color=group_colour(group), lw=0.4 + 2.5 * curve["share"].iloc[0] ** 0.7
            )

    figure, panels = _per_model(tables, "model_curves", draw, "Week", score_label, simulated)
    week_ticks(panels[0], tables["model_curves"]["week"].max())
    return figure


def starts_figure(tables: Tables, score_label: str, simulated: bool) -> Figure:
    def draw(axes: Axes, log: pd.DataFrame) -> None:
        usable = log["converged"] & ~log["spike"]
        gap = log["loglik"] - (log["loglik"][usable].max() if usable.any() else log["loglik"].max())
        axes.plot(log["rank"][usable], gap[usable], "o", ms=1.6, mew=0, color=INK)
        axes.plot(log["rank"][~usable], gap[~usable], "x", ms=2.5, mew=0.5, color="#D55E00")

    figure, panels = _per_model(tables, "starts", draw, "Rank of the start", "From the best", simulated)
    panels[0].set_yscale("symlog", linthresh=1, linscale=0.7)
    panels[0].yaxis.set_major_formatter(lambda value, _: number(value, 0))
    panels[0].set_ylim(top=max(0.4, panels[0].get_ylim()[1] if panels[0].dataLim.y1 > 0.1 else 0))
    return figure


def _fitted(tables: Tables, name: str) -> Iterator[tuple[str, bool, pd.DataFrame]]:
    by_model = dict(list(tables[name].query("arm == 'all'").groupby(MODEL)))
    for row in tables["models"].query("arm == 'all'").dropna(subset="bic").itertuples():
        family = "Latent classes\n" if row.model == "latent_classes" else f"{row.basis}\n{row.covariance}, "
        yield f"{family}K = {row.classes}", row.chosen, by_model[tuple(getattr(row, key) for key in MODEL)]


def _per_model(
    tables: Tables, name: str, draw: Callable[[Axes, pd.DataFrame], None], x_label: str, y_label: str, simulated: bool
) -> tuple[Figure, list[Axes]]:
    models = list(_fitted(tables, name))
    figure = new_figure(0.6 + 1.35 * -(-len(models) // 7), simulated)
    panels = panel_grid(figure, len(models), 7, x_label, y_label)
    for axes, (title, chosen, rows) in zip(panels, models, strict=True):
        draw(axes, rows)
        axes.set_title(title, size=6, weight="bold" if chosen else "normal")
    return figure, panels
