"""The lasso's cross-validation, the items' effects and the forest plot of trials, from saved tables."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from moodcourse.analyses.early_improvement.names import (
    MODEL_TITLES,
    item_label,
    outcome_title,
    outcomes_in,
    rows_of,
    with_interval,
)
from moodcourse.analyses.early_improvement.panels import (
    Tables,
    model_colour,
    model_legend,
    outcome_panels,
    say_why_empty,
)
from moodcourse.config.early_improvement import LASSO_MODELS
from moodcourse.reporting.style import FAINT, MUTED, new_figure

LINE_INCHES, TALLEST_INCHES = 0.135, 40
LONGEST_NAME = 24


def cross_validation_figure(tables: Tables) -> Figure:
    lassos = tables["models"][tables["models"]["model"].isin(LASSO_MODELS)]
    figure, panels = outcome_panels(lassos, 2.3)
    for axes, outcome in panels:
        curves = rows_of(tables["cross_validation"], *outcome)
        if curves.empty:
            say_why_empty(axes, rows_of(lassos, *outcome))
            continue
        for model, curve in curves.groupby("model", sort=False):
            colour, deviance, best = model_colour(model), curve["deviance"], curve[curve["chosen"]].iloc[0]
            band = deviance - curve["deviance_se"], deviance + curve["deviance_se"]
            axes.fill_between(curve["penalty"], *band, color=colour, alpha=0.15, linewidth=0)
            axes.plot(curve["penalty"], deviance, color=colour, linewidth=1)
            label = f"{best['selected']} term{'' if best['selected'] == 1 else 's'}"
            axes.plot(best["penalty"], best["deviance"], "o", color=colour, markersize=4, label=label)
        axes.legend(loc="best", handletextpad=0)
        axes.set(xscale="log", xlabel="Penalty", ylabel="Deviance per patient")
        _log_ticks(axes, LogLocator(subs=(1, 3), numticks=12))
    model_legend(figure, tables["cross_validation"])
    return figure


def item_effects_figure(tables: Tables, items: int) -> Figure:
    """From the simplest of the lasso models that was asked for."""
    models = tables["models"]
    model = models["model"][models["model"].isin(LASSO_MODELS)].iloc[0]
    models, labels = models[models["model"] == model], [item_label(number + 1) for number in range(items)]
    effects = tables["coefficients"][(tables["coefficients"]["model"] == model)]
    effects = effects[effects["term"].isin(labels)]
    ends = effects[["odds_ratio_low", "odds_ratio_high"]].stack().astype(float)
    shown = [0.5, 2, *ends.clip(0.02, 50), *effects["odds_ratio"].dropna()]
    limits = min(shown) / 1.2, max(shown) * 1.2
    figure, panels = outcome_panels(models, 0.7 + LINE_INCHES * items, per_row=4)
    for axes, outcome in panels:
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
        axes.set(xscale="log", xlabel="Odds ratio if improved", ylim=(items - 0.4, -0.6))
        _log_ticks(axes, LogLocator(2, numticks=7) if limits[1] / limits[0] < 40 else LogLocator(numticks=4))
        axes.set_xlim(*limits)
        axes.set_yticks(range(items), [f"Item {number + 1}" for number in range(items)])
    return figure


def trials_figure(trials: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """The primary outcome: a column for each model, a line for each trial, and their mean."""
    outcome = outcomes_in(trials)[0]
    trials, summary = rows_of(trials, *outcome), rows_of(summary, *outcome).set_index("model")
    sizes = trials.groupby("trial", sort=False)["n"].max()
    figure = new_figure(min(1.1 + LINE_INCHES * (len(sizes) + 2), TALLEST_INCHES), bool(trials["simulated"].any()))
    panels = figure.subplots(1, len(summary), sharex=True, squeeze=False)[0]
    last = len(sizes) + 0.6
    for axes, (model, mean) in zip(panels, summary.iterrows(), strict=True):
        rows, colour = trials[trials["model"] == model], model_colour(model)
        pooled = with_interval(mean, "auc")
        axes.set_title(f"{MODEL_TITLES[model]}\n{pooled}", weight="bold")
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
    names = [name if len(name) <= LONGEST_NAME else f"…{name[1 - LONGEST_NAME :]}" for name in sizes.index]
    labels = [f"{name} (n = {size:,})" for name, size in zip(names, sizes, strict=True)]
    panels[0].set_yticks([*range(len(sizes)), last], [*labels, "Mean of trials"])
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
