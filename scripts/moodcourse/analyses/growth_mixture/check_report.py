"""What the report says of the continuum test, the mixture's principal points and informative drop-out."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from moodcourse.reporting import document
from moodcourse.reporting.formats import listing, number, p_statement, p_value, percent, with_interval
from moodcourse.reporting.tables import Tables

LEVEL = 0.05
# In the validation study, clear classes are missed about as often as not below this size.
PATIENTS_FOR_POWER = 700


def continuum_finding(tables: Tables) -> Iterator[str]:
    test, pairs = tables["continuum"].iloc[0], tables["continuum_pairs"]
    if test["classes"] == 1:
        return
    if pd.isna(test["p_value"]):
        yield f"Whether these classes are more than cuts through a continuum was {test['note']}."
    elif test["p_value"] > LEVEL:
        yield (
            "The data do not distinguish these classes from cuts through a continuum (held-out patients show no "
            f"valley between them, {p_statement(test['p_value'])}); "
            "principal points describe the patients without supposing any classes."
        )
    else:
        found, others = (
            listing(f"between {row.label} and {row.next_label}" for row in pairs[pairs["valley"] == side].itertuples())
            for side in (True, False)
        )
        where = f"a valley {found}" if found else "a valley, though not between any one pair of neighbours"
        yield (
            f"The patients do not form one continuum ({p_statement(test['p_value'])}): held-out patients show {where}"
            + (f", but none {others}." if found and others else ".")
        )


def continuum_cautions(tables: Tables) -> Iterator[str]:
    test = tables["continuum"].iloc[0]
    if test["classes"] > 1:
        yield (
            "BIC and the bootstrap test compare with normal classes, and one skewed population also gives several. "
            "Only the continuum test speaks to whether classes exist."
        )
    if test["p_value"] > LEVEL and test["n"] < PATIENTS_FOR_POWER:
        yield f"With {test['n']} patients the continuum test has little power: finding no valley says little."
    if pd.notna(test["p_value"]) and test["note"]:
        yield f"In the continuum test, {test['note']}."


def dropout_finding(tables: Tables) -> Iterator[str]:
    responders = tables["dropout_nnt"][tables["dropout_nnt"]["group"].isna()]
    for arm, rows in responders[responders["worse_in"] == "active arms"].groupby("arm", sort=False):
        usual, worst = next(rows[rows["shift"] == 0].itertuples()), next(rows.nlargest(1, "shift").itertuples())
        if worst.difference != usual.difference:
            yield (
                f"If those who left arm {arm} had scored {worst.shift:g} points worse than expected, and those who "
                f"left arm {worst.control} had not, the difference in responders would be "
                f"{with_interval(worst, 'difference', 0, 100)} percentage points, "
                f"against {number(100 * usual.difference, 0)} in the main analysis."
            )


def check_methods(tables: Tables) -> Iterator[str]:
    if pd.notna((test := tables["continuum"].iloc[0])["p_value"]):
        yield (
            "We tested the classes against a continuum by looking, within each arm, for a valley along the "
            "discriminant between two classes. Classes and windows were found in a quarter of the patients and judged "
            f"in the rest, and the p-values of {test['splits']} such splits were combined by Simes's method."
        )
    if "points" in tables:
        yield f"We placed {tables['points']['k'].iloc[0]} principal points of the fitted mixture."
    if len(shares := tables["dropout_shares"]):
        shifts = listing((f"{shift:g}" for shift in shares["shift"].unique() if shift), "or")
        yield (
            "In a sensitivity analysis, scores missed after drop-out were drawn from the model and raised by "
            f"{shifts or 0} points, and the class shares were estimated again with the class curves held fixed."
        )


def continuum_exhibits(tables: Tables, figures: document.Figures) -> Iterator[document.Exhibit]:
    if len(pairs := tables["continuum_pairs"]):
        caption = (
            "Patients who had no part in finding the classes, placed on the line from one class mean (0) to the next "
            "(1); counts are means over the splits. Distinct classes show as two peaks with a valley between them. "
            "The p-value is for all arms together."
        )
        yield document.figure("Classes or a continuum?", caption, figures["continuum"])
        yield document.table(
            "Valleys between neighbouring classes",
            f"Overall, {p_statement(tables['continuum']['p_value'].iloc[0])}. A valley needs both that and Holm's "
            "adjusted p-value to be at most 0.05. No valley does not prove that there are no classes: overlapping "
            "ones can have one peak, and in a few hundred patients even clear ones are usually missed.",
            ["Class", "Next class", "p", "Holm p", "Valley"],
            (
                [f"{row.group}. {row.label}", f"{row.next_group}. {row.next_label}", p_value(row.p_value),
                 p_value(row.p_holm), "yes" if row.valley else "not shown"]
                for row in pairs.itertuples()
            ),
            "tables/continuum_pairs.csv",
            text_columns=2,
        )  # fmt: skip


def points_exhibits(tables: Tables, figures: document.Figures) -> Iterator[document.Exhibit]:
    if "points" in tables:
        points, sources = tables["points"], tables["points"].filter(like="from_class_")
        caption = "The curves that best represent the fitted mixture, each with the share of patients nearest to it."
        yield document.figure("Principal points of the mixture", caption, figures["points"])
        yield document.table(
            "Where the mixture's principal points come from",
            f"The points explain {percent(points['r2'].iloc[0])} of the variance between curves. They describe the "
            "population whether or not its classes are real. The last columns split each point's share by class.",
            ["Point", "Share", "Patients assigned", *(f"Class {at}" for at in range(1, sources.shape[1] + 1))],
            (
                [f"{row.group}. {row.label}", percent(row.share), f"{row.n:,}", *map(percent, parts)]
                for row, parts in zip(points.itertuples(), sources.to_numpy(), strict=True)
            ),
            "tables/points.csv",
        )


def dropout_exhibits(tables: Tables, figures: document.Figures) -> Iterator[document.Exhibit]:
    if len(tables["dropout_shares"]) and tables["dropout_shares"]["n_left"].any():
        caption = (
            "At 0, patients who left went on as the model expects from their scores. Flat lines mean that this "
            "assumption matters little."
        )
        yield document.figure("Class shares if patients who left did worse", caption, figures["dropout"])
        contrasts = tables["dropout_nnt"]
        responders = contrasts[contrasts["group"].isna()]
        yield document.table(
            "Treatment effects if patients who left did worse",
            "The difference in share from the control arm, in percentage points, and the number needed to treat. "
            "Intervals keep the width that they have at a shift of 0.",
            ["Arm", "Class", "Worse in", "Shift", "Difference (95% CI)", "NNT", "Note"],
            map(_contrast, (responders if len(responders) else contrasts).itertuples()),
            "tables/dropout_nnt.csv",
            text_columns=3,
        )


def _contrast(row: Any) -> list[str]:
    difference = with_interval(row, "difference", 1, 100)
    return [row.arm, row.label, row.worse_in, f"{row.shift:g}", difference, number(row.nnt, 1), row.note]
