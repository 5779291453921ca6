"""The figure of the data check."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from moodcourse.data.courses import Courses
from moodcourse.data.dataset import Dataset
from moodcourse.data.overview import Overview, arm_of_each_patient
from moodcourse.reporting import document
from moodcourse.reporting.style import INK, group_colour, new_figure

MOST_ARMS, MOST_LINES, ARMS_PER_ROW = 8, 100, 4


def check_exhibit(overview: Overview, png: str) -> document.Exhibit:
    caption = (
        f"Above: up to {MOST_LINES} patients of each arm, with the mean of all its observed scores in black. Below, in "
        "the same colours: the share with a score at that week or later, and the distribution of scores."
    )
    if len(overview.arms) > MOST_ARMS:
        caption += f" Only the {MOST_ARMS} largest of {len(overview.arms):,} arms are drawn."
    return document.figure("Courses, drop-out and scores", caption, png)


def check_figure(dataset: Dataset, overview: Overview) -> Figure:
    about, arm_of = dataset.description, arm_of_each_patient(dataset).to_numpy()
    arms = sorted(overview.arms.nlargest(MOST_ARMS, "patients")["arm"])
    scale, rows = about.scale, -(-len(arms) // ARMS_PER_ROW)
    figure = new_figure(2.1 * rows + 2.1, about.simulated)
    top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=[rows, 1])[:, 0]
    panels = top.subplots(rows, -(-len(arms) // rows), sharex=True, sharey=True, squeeze=False).ravel()
    retention, baselines, later = bottom.subplots(1, 3)
    # Bars of whole points, so that none holds more possible scores than another.
    span = scale.maximum - scale.minimum
    width = np.ceil(span / 30) if span >= 4 else span / 20
    edges = np.arange(scale.minimum - min(width, 1) / 2, scale.maximum + width, width)
    for number, (arm, panel) in enumerate(zip(arms, panels, strict=False), 1):
        colour, table = group_colour(number), overview.visits[overview.visits["arm"] == arm]
        courses = dataset.courses.take(np.flatnonzero(arm_of == arm))
        _spaghetti(panel, courses, table, colour)
        panel.set_title("\n".join([*textwrap.wrap(arm, 28, max_lines=2, placeholder="…"), f"n = {len(courses):,}"]))
        retention.plot(table["week"], 100 - 100 * table["dropped_out"] / table["patients"], ".-", color=colour)
        for axes, scores in (baselines, courses.scores[courses.weeks == 0]), (later, courses.scores[courses.weeks > 0]):
            axes.stairs(100 * np.histogram(scores, edges)[0] / max(len(scores), 1), edges, color=colour, linewidth=1)
    for unused in panels[len(arms) :]:
        unused.set_visible(False)
    panels[0].set_ylim(scale.minimum - span / 50, scale.maximum + span / 50)
    top.supxlabel("Week")
    top.supylabel(scale.axis_label)
    retention.set(title="Still in the study", xlabel="Week", ylabel="% of patients", ylim=(0, 103))
    baselines.set(title="At baseline", xlabel=scale.axis_label, ylabel="% of scores")
    later.set(title="After baseline", xlabel=scale.axis_label, ylabel="% of scores")
    for axes in panels[0], retention:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return figure


def _spaghetti(axes: Axes, courses: Courses, table: pd.DataFrame, colour: str) -> None:
    drawn = courses.take(np.linspace(0, len(courses) - 1, min(len(courses), MOST_LINES)).astype(np.int64))
    points = np.column_stack([drawn.weeks, drawn.scores])
    axes.add_collection(LineCollection(np.split(points, drawn.starts[1:]), colors=colour, linewidths=0.5, alpha=0.35))
    axes.plot(*points[drawn.starts[drawn.visit_counts == 1]].T, ".", color=colour, markersize=2)
    means = table.dropna(subset="mean")
    axes.plot(means["week"], means["mean"], ".-", color=INK)
