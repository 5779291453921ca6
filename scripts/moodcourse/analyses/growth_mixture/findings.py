"""The sentences that open the report's section, computed from the saved tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from moodcourse.analyses.growth_mixture.continuum_report import continuum_cautions, continuum_finding
from moodcourse.analyses.growth_mixture.dropout_report import dropout_finding
from moodcourse.reporting.flow import flow_notes
from moodcourse.reporting.formats import (
    listing,
    number,
    p_statement,
    percent,
    with_interval,
)
from moodcourse.reporting.stability import stability_cautions, stability_findings
from moodcourse.reporting.tables import Tables

LOW_ENTROPY = 0.6
COVARIANCES = {"shared": "a shared covariance", "class": "a covariance per class"}


def chosen_model(tables: Tables) -> Any:
    return next(tables["models"].query("model == 'growth_mixture' and arm == 'all' and chosen").itertuples())


def _was_fixed(settings: Mapping[str, Any]) -> bool:
    return settings["chosen_classes"] is not None or len(settings["classes"]) == 1


def findings(settings: Mapping[str, Any], tables: Tables) -> Iterator[str]:
    model, overall = chosen_model(tables), tables["shares"].query("arm == ''")
    dataset, how = settings["dataset"], "The config fixes" if _was_fixed(settings) else "BIC chooses"
    if model.classes not in settings["classes"]:
        how = "Every listed model has a fault, which leaves"
    if model.classes == 1:
        yield f"{how} one class for the {model.n_subjects:,} patients of {dataset}, with {model.basis} curves."
    else:
        classes = listing([f"{row.label} ({percent(row.share)})" for row in overall.itertuples()])
        yield (
            f"{how} {model.classes} classes for the {model.n_subjects:,} patients of {dataset}, with {model.basis} "
            f"curves and {COVARIANCES[model.covariance]}: {classes}."
        )
    yield from continuum_finding(tables)
    if "likelihood_ratio" in tables:
        tests = [
            f"{row.null_classes} against {row.classes}, {p_statement(row.p_value)}"
            + (f" (the least that {row.replicates} replicates allow)" if row.exceedances == 0 else "")
            for row in tables["likelihood_ratio"].itertuples()
        ]
        yield f"Bootstrap tests of the number of classes: {'; '.join(tests)}."
    for row in tables["nnt"][tables["nnt"]["group"].isna()].dropna(subset="nnt").itertuples():
        difference = with_interval(row, "difference", 0, 100)
        yield (
            f"In arm {row.arm}, the share in a responder class differs from that in arm {row.control} by {difference} "
            "percentage points"
            + (f", a number needed to treat of {with_interval(row, 'nnt', 1)}." if pd.notna(row.nnt_low) else ".")
        )
    yield from dropout_finding(tables)
    yield from stability_findings(tables)
    for row in tables["latent_agreement"].dropna(subset="kappa").itertuples() if "latent_agreement" in tables else ():
        yield (
            f"{row.latent_classes:.0f} latent classes agree on fast, slow or no response for "
            f"{percent(row.agreements / row.n)} of patients; "
            f"kappa is {with_interval(row, 'kappa')}."
        )
    yield from _best_rules(tables["prediction_rules"], dataset)


def _best_rules(rules: pd.DataFrame, dataset: str) -> Iterator[str]:
    singles = rules[(rules["dataset"] == dataset) & (rules["join"] == "")]
    for target, judged in singles[singles["standard"] == "class"].groupby("target", sort=False):
        prefix = "oob_" if judged["oob_youden"].notna().all() else ""
        best = judged.loc[judged[f"{prefix}youden"].idxmax()]
        sentence = (
            f"The best single rule for {'a fast' if target == 'fast' else 'any'} responder class is {best['rule']}: "
            f"sensitivity {percent(best[f'{prefix}sensitivity'])} "
            f"and specificity {percent(best[f'{prefix}specificity'])}"
            f"{' out of bag' if prefix else ' on the patients who chose it'}"
        )
        observed = singles[
            (singles["standard"] == "response") & (singles["target"] == target) & (singles["rule"] == best["rule"])
        ]
        for row in observed.dropna(subset="youden").itertuples():
            sentence += f"; against observed response, {percent(row.sensitivity)} and {percent(row.specificity)}"
        yield f"{sentence}."


def cautions(settings: Mapping[str, Any], tables: Tables) -> Iterator[str]:
    was_fixed, prediction_weeks = _was_fixed(settings), settings["prediction_weeks"]
    model, models, rules = chosen_model(tables), tables["models"], tables["prediction_rules"]
    yield from continuum_cautions(tables)
    if model.note:
        yield f"The chosen model: {model.note}."
    if len(noted := tables["estimates"].query("part == 'mean' and note != ''")):
        yield f"In the chosen model, {noted['note'].iloc[0]}."
    if model.entropy < LOW_ENTROPY:
        yield f"Entropy is {number(model.entropy)}: many patients cannot be placed in a class with confidence."
    pooled = models.query("model == 'growth_mixture' and arm == 'all'")
    if not was_fixed and len(better := pooled[~pooled["eligible"] & (pooled["bic"] < model.bic)]):
        yield f"Models with a lower BIC that were passed over for a fault: {len(better)}. See the table of models."
    if not was_fixed and model.classes == pooled["classes"].max() > pooled["classes"].min():
        yield "The chosen number of classes is the largest that was tried. Add one to classes."
    skipped = models[models["note"].str.startswith("skipped") & (models["arm"] == "all")]
    for (basis, note), classes in skipped.groupby(["basis", "note"], sort=False)["classes"].min().items():
        yield f"The {'latent class' if basis == 'visit means' else basis} model, from K = {classes} up, was {note}."
    if len(arms := models.query("arm != 'all' and chosen")):
        counts = [f"{row.classes} in arm {row.arm}" for row in arms.itertuples()]
        yield f"Refitted in each arm, the number of classes is {listing(counts)}."
    if prediction_weeks and rules.empty:
        yield "There are no prediction rules: the classes do not differ in kind, or too few were seen in those weeks."
    elif unused := [f"{week:g}" for week in prediction_weeks if week not in set(rules["week_1"])]:
        yield f"No rule uses week {listing(unused)}: too few were seen then, or it is not before the last visit."
    yield from stability_cautions(tables)
    yield from flow_notes(tables["flow"])
