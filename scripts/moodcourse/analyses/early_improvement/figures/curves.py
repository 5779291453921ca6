"""ROC, calibration and decision curves of one data set's treated patients, from saved tables."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from moodcourse.analyses.early_improvement.figures.panels import (
    model_colour,
    model_legend,
    outcome_panels,
    say_why_empty,
)
from moodcourse.analyses.early_improvement.names import MODEL_TITLES, rows_of
from moodcourse.reporting.formats import number
from moodcourse.reporting.style import FAINT, INK, MUTED
from moodcourse.reporting.tables import Tables

SQUARE_ROW, WIDE_ROW = 3.2, 2.3
UNIT = (-0.01, 1.01)


def roc_figure(tables: Tables) -> Figure:
    treated = tables["performance"][tables["performance"]["population"] == "treated"]
    figure, panels = outcome_panels(treated, SQUARE_ROW)
    for axes, outcome in panels:
        curves = rows_of(tables["roc_curves"], *outcome)
        judged = rows_of(treated, *outcome).set_index("model")
        if curves.empty:
            say_why_empty(axes, judged)
            continue
        axes.plot([0, 1], [0, 1], color=FAINT, linewidth=0.8)
        for model, curve in curves.groupby("model", sort=False):
            row = judged.loc[model]
            colour = model_colour(model)
            label = f"{MODEL_TITLES[model]}: {number(row['auc'], 3)}"
            axes.plot(1 - curve["specificity"], curve["sensitivity"], color=colour, linewidth=1, label=label)
            axes.plot(1 - row["specificity"], row["sensitivity"], "o", color=colour, markersize=3.5)
        axes.legend(loc="lower right", title=f"AUC (n = {judged['n'].max():,})", alignment="left")
        axes.set(xlabel="1 − specificity", ylabel="Sensitivity", xlim=UNIT, ylim=UNIT)
    return figure


def calibration_figure(tables: Tables) -> Figure:
    figure, panels = outcome_panels(tables["performance"], SQUARE_ROW)
    for axes, outcome in panels:
        curves = rows_of(tables["calibration"], *outcome)
        if curves.empty:
            say_why_empty(axes, rows_of(tables["performance"], *outcome))
            continue
        axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, linestyle="--")
        for model, bins in curves.groupby("model", sort=False):
            colour = model_colour(model)
            axes.vlines(bins["predicted"], bins["observed_low"], bins["observed_high"], colour, lw=0.6, alpha=0.45)
            axes.plot(bins["predicted"], bins["observed"], "o", color=colour, markersize=2.8)
        axes.set(xlabel="Predicted probability", ylabel="Observed share", xlim=UNIT, ylim=UNIT)
    model_legend(figure, tables["calibration"])
    return figure


def net_benefit_figure(tables: Tables) -> Figure:
    figure, panels = outcome_panels(tables["performance"], WIDE_ROW)
    for axes, outcome in panels:
        curves = rows_of(tables["net_benefit"], *outcome)
        if curves.empty:
            say_why_empty(axes, rows_of(tables["performance"], *outcome))
            continue
        everyone = curves.drop_duplicates("threshold")
        axes.axhline(0, color=INK, linewidth=0.6)
        axes.plot(everyone["threshold"], everyone["net_benefit_all"], color=MUTED, linewidth=0.8, linestyle="--")
        for model, curve in curves.groupby("model", sort=False):
            axes.plot(curve["threshold"], curve["net_benefit"], color=model_colour(model), linewidth=1)
        top = max(curves["net_benefit"].max(), 0.05)
        axes.set(xlabel="Threshold probability", ylabel="Net benefit", xlim=(0, 1), ylim=(-0.12 * top, 1.05 * top))
    model_legend(figure, tables["net_benefit"], Line2D([], [], color=MUTED, lw=0.8, ls="--", label="Act on everyone"))
    return figure


CURVE_FIGURES = {"roc": roc_figure, "calibration": calibration_figure, "net_benefit": net_benefit_figure}
