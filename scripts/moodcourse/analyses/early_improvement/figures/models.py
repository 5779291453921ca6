"""The lasso's cross-validation, the items' effects and the forest plot of trials, from saved tables."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from moodcourse.analyses.early_improvement.figures.panels import (
    model_colour,
    model_legend,
    outcome_panels,
    say_why_empty,
)
from moodcourse.analyses.early_improvement.items import item_name
from moodcourse.analyses.early_improvement.names import (
    MODEL_TITLES,
    item_label,
    outcome_title,
    outcomes_in,
    rows_of,
)
from moodcourse.analyses.early_improvement.plan import Plan
from moodcourse.config.early_improvement import LASSO_MODELS
from moodcourse.reporting.formats import with_interval
from moodcourse.reporting.style import (
    FAINT,
    MUTED,
    empty_figure,
    grid_shape,
    new_panels,
    shortened,
)
from moodcourse.reporting.tables import Tables

LINE_INCHES, TALLEST_INCHES = 0.135, 40
LONGEST_NAME = 16


def _lassos(tables: Tables) -> pd.DataFrame:
    """Those that were fitted or, if none was, the first, whose note says why."""
    lassos = tables["models"][tables["models"]["model"].isin(LASSO_MODELS)]
    fitted = lassos.dropna(subset="threshold")
    return fitted if len(fitted) else lassos[:1]


def cross_validation_figure(tables: Tables) -> Figure:
    lassos = _lassos(tables)
    figure, panels = outcome_panels(lassos, 2.3)
    for axes, outcome in panels:
        curves = rows_of(tables["cross_validation"], *outcome)
        if curves.empty:
            say_why_empty(axes, rows_of(lassos, *outcome))
            continue
        for model, curve in curves.groupby("model", sort=False):
            colour = model_colour(model)
            deviance = curve["deviance"]
            best = curve[curve["chosen"]].iloc[0]
            band = deviance - curve["deviance_se"], deviance + curve["deviance_se"]
            axes.fill_between(curve["penalty"], *band, color=colour, alpha=0.15, linewidth=0)
            axes.plot(curve["penalty"], deviance, color=colour, linewidth=1)
            label = f"{best['selected']} term{'' if best['selected'] == 1 else 's'}"
            axes.plot(best["penalty"], best["deviance"], "o", color=colour, markersize=4, label=label)
        axes.legend(loc="best", handletextpad=0)
        axes.set(xscale="log", xlabel="Penalty", ylabel="Deviance per patient")
        _log_ticks(axes, LogLocator(numticks=6))
    model_legend(figure, tables["cross_validation"])
    return figure


def item_effects_figure(tables: Tables, plan: Plan) -> Figure:
    """From the simplest of the lasso models that was asked for."""
    items = plan.items
    models = _lassos(tables)
    model = models["model"].iloc[0]
    models = models[models["model"] == model]
    labels = [item_label(number + 1) for number in range(items)]
    effects = tables["coefficients"][(tables["coefficients"]["model"] == model)]
    effects = effects[effects["term"].isin(labels)]
    ends = effects[["odds_ratio_low", "odds_ratio_high"]].stack().astype(float)
    shown = [0.5, 2, *ends.clip(0.02, 50), *effects["odds_ratio"].dropna()]
    limits = min(shown) / 1.2, max(shown) * 1.2
    figure, panels = outcome_panels(models, 0.7 + LINE_INCHES * items, per_row=4)
    for axes, outcome in panels:
        # The items' names leave the panels narrow.
        axes.set_title(outcome_title(*outcome).replace(" at ", "\nat "), loc="left")
        if rows_of(models, *outcome)["threshold"].isna().all():
            say_why_empty(axes, rows_of(models, *outcome))
            continue
        rows = rows_of(effects, *outcome).set_index("term").reindex(labels)
        axes.axvline(1, color=FAINT, linewidth=0.8)
        _draw_intervals(axes, rows, "odds_ratio", model_colour(model))
        absent = rows["odds_ratio"].isna().to_numpy()
        unselected = absent & rows["note"].isna().to_numpy()
        for marked, marker in ((unselected, "o"), (absent & ~unselected, "x")):
            axes.plot(np.ones(marked.sum()), np.flatnonzero(marked), marker, color=MUTED, mfc="white", ms=2.5, mew=0.6)
        axes.set(xscale="log", xlabel="Odds ratio", ylim=(items - 0.4, -0.6))
        _log_ticks(axes, LogLocator(2, numticks=7) if limits[1] / limits[0] < 40 else LogLocator(numticks=4))
        axes.set_xlim(*limits)
        axes.set_yticks(range(items), [f"Item {item_name(plan, number + 1)}" for number in range(items)])
        place = axes.get_subplotspec()
        axes.tick_params(labelleft=place is None or place.is_first_col())
    return figure


def trials_figure(trials: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """The primary outcome: a column for each model, a line for each trial, and their mean."""
    if trials.empty:
        return empty_figure("No trial was left out.", simulated=False)
    outcome = outcomes_in(trials)[0]
    trials = rows_of(trials, *outcome)
    summary = rows_of(summary, *outcome).set_index("model")
    sizes = trials.groupby("trial", sort=False)["n"].max()
    inches = min(0.7 + LINE_INCHES * (len(sizes) + 2), TALLEST_INCHES)
    figure, panels = new_panels(len(summary), 5, inches, bool(trials["simulated"].any()), "x")
    last = len(sizes) + 0.6
    for axes, (model, mean) in zip(panels, summary.iterrows(), strict=True):
        rows = trials[trials["model"] == model]
        colour = model_colour(model)
        pooled = with_interval(mean, "auc")
        axes.set_title(f"{MODEL_TITLES[model]}\n{pooled}", size=6.5)
        axes.set_ylim(last + 1, -1)
        axes.set_yticks([])
        if not mean["trials"]:
            say_why_empty(axes, rows)
            continue
        axes.axvline(0.5, color=FAINT, linewidth=0.8)
        axes.axvline(mean["auc"], color=colour, linewidth=0.6, linestyle=":")
        _draw_intervals(axes, rows, "auc", colour)
        corners = mean[["auc_low", "auc", "auc_high", "auc"]].astype(float).fillna(mean["auc"])
        axes.fill(corners, last + np.array([0, 0.45, 0, -0.45]), color=colour)
    # Past the tallest figure, only every few trials are named.
    step = ceil(LINE_INCHES * len(sizes) / inches)
    labels = [f"{shortened(name, LONGEST_NAME)} (n = {size:,})" for name, size in sizes.iloc[::step].items()]
    for axes in panels[:: grid_shape(len(panels), 5)[1]]:
        axes.set_yticks([*range(0, len(sizes), step), last], [*labels, "Mean of trials"])
    figure.supxlabel(f"{outcome_title(*outcome)}: AUC in the trial left out")
    return figure


def _draw_intervals(axes: Axes, rows: pd.DataFrame, name: str, colour: str) -> None:
    places = np.arange(len(rows))
    axes.hlines(places, rows[f"{name}_low"].astype(float), rows[f"{name}_high"].astype(float), colour, linewidth=0.8)
    axes.plot(rows[name].astype(float), places, "s", color=colour, markersize=2.8)


def _log_ticks(axes: Axes, locator: LogLocator) -> None:
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_minor_locator(NullLocator())
    # The default labels are mathtext, which is turned off.
    axes.xaxis.set_major_formatter("{x:g}")
