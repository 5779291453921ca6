"""Set the built-in cohort's results beside the figures that the paper prints."""

from collections.abc import Iterator
from typing import Any

from moodcourse.analyses.growth_mixture.text.findings import chosen_model
from moodcourse.reporting.formats import number, percent
from moodcourse.reporting.tables import Tables


def published_rows(paper: Any, tables: Tables) -> Iterator[list[object]]:
    """Rows that each give a quantity's name, our estimate and the paper's."""
    model = chosen_model(tables)
    course = tables["course"]
    yield ["Patients", model.n_subjects, paper["patients"]]
    yield ["Classes", model.classes, paper["classes"]]
    for row in tables["classes"].itertuples():
        if row.dataset == tables["classes"]["dataset"].iloc[0] and row.label in paper["shares"].get(row.arm, {}):
            yield [f"{row.label} on {row.arm}", percent(row.share), percent(paper["shares"][row.arm][row.label])]
    for row in course[(course["week"] == course["week"].max()) & course["label"].isin(paper["change"])].itertuples():
        yield [f"Change by the last visit, {row.label}", number(row.change, 1), number(paper["change"][row.label], 1)]
    for row in tables["latent_agreement"].itertuples():
        yield ["Latent classes", number(row.latent_classes, 0), paper["latent_classes"]]
        yield ["Kappa", number(row.kappa), number(paper["kappa"])]
    rules = tables["prediction_rules"].query("standard == 'class' and join == '' and measure_1 == 'improvement'")
    for theirs in paper["rules"]:
        for ours in (
            rules[(rules["target"] == theirs["target"]) & (rules["week_1"] == theirs["week"])].head(1).itertuples()
        ):
            what = f"Improvement at week {theirs['week']} for {theirs['target']}: cut-off, sensitivity, specificity"
            sides = (
                [ours.cutoff_1 / 100, ours.sensitivity, ours.specificity],
                [theirs["cutoff"] / 100, theirs["sensitivity"], theirs["specificity"]],
            )
            yield [what, *(", ".join(map(percent, side)) for side in sides)]
