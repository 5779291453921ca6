"""The report's section on one principal points analysis."""

from collections.abc import Iterator, Mapping
from typing import Any

from moodcourse.analyses.principal_points import exhibits
from moodcourse.analyses.principal_points.findings import cautions, findings
from moodcourse.analyses.principal_points.methods import methods
from moodcourse.analyses.principal_points.plausibility import beside_published
from moodcourse.data.dataset import Description
from moodcourse.reporting import document
from moodcourse.reporting.document import Figures
from moodcourse.reporting.flow import flow_table
from moodcourse.reporting.guidelines import closing_sentence
from moodcourse.reporting.stability import stability_exhibits
from moodcourse.reporting.tables import Tables

_PROFILES = (
    "A: each principal point as a curve, with the others in grey; dots are the group's observed means where "
    "at least five patients have a scheduled visit. B: each patient's estimated curve on the first two principal "
    "components of the training study, coloured by group; circles are the points. Distances are root mean "
    "squared differences between curves, in score points."
)
_RELAPSE = (
    "A: the principal points. B: Kaplan-Meier curves, with ticks for censoring, the hazard ratio (HR) of drug "
    "to placebo and the unadjusted log-rank test. C: the patients compared in this window."
)


def describe_analysis(
    name: str,
    settings: Mapping[str, Any],
    about: Description,
    published: Mapping[str, Any],
    tables: Tables,
    figures: Figures,
) -> document.Section:
    """`published` holds the paper's figures for each data set that is a built-in cohort."""
    datasets, k = settings["all_datasets"], int(tables["groups"]["k"].iloc[0])
    simulated = bool(tables["groups"]["simulated"].any())
    shown = [
        *_partition(k, tables, figures),
        *_validation(datasets[1:], tables, figures),
        *_relapse(tables, figures),
        *_model(k, tables, figures),
        *([beside_published(published, datasets[0], tables)] if published else []),
    ]
    return document.section(
        f"Principal points: {name}",
        f"analyses/{name}",
        simulated,
        findings(tables, datasets, k),
        cautions(settings, about.scale, tables, k),
        shown,
        [*methods(settings, about, tables, k), closing_sentence(settings, simulated)],
    )


def _partition(k: int, tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    yield exhibits.explained_variance(tables["explained_variance"])
    caption = f"{_PROFILES} (The paper's Figures 1 and 2.)"
    yield document.figure(f"The chosen partition, k = {k}", caption, figures[f"partition_k{k}"])
    yield exhibits.groups(tables["groups"])
    yield from stability_exhibits(tables, figures)


def _validation(names: list[str], tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    for name in names:
        caption = f"{_PROFILES} (The paper's Figure 4.)"
        yield document.figure(f"The frozen partition applied to {name}", caption, figures[f"validation_{name}"])
    if names:
        yield exhibits.outside(tables["outside"])
        yield exhibits.shifts(tables["coefficient_shift"])


def _relapse(tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    if tables["relapse"].empty:
        return
    yield exhibits.interaction(tables["relapse_interaction"])
    for (name, start, weeks), window in tables["relapse"].groupby(
        ["dataset", "window_start", "window_weeks"], sort=False
    ):
        stem = f"relapse_{name}_from{start:g}"
        title = f"Relapse: {exhibits.window_title(next(window.itertuples()))}"
        png = figures.get(f"{stem}_for{weeks:g}") or figures[stem]
        yield document.figure(title, f"{_RELAPSE} (The paper's Figures 3 and 5.)", png)
        yield exhibits.relapse(window)


def _model(k: int, tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    for other in tables["explained_variance"]["k"]:
        if other != k:
            caption = "Read as the figure of the chosen partition. Group numbers do not carry over between values of k."
            yield document.figure(f"The partition with k = {other}", caption, figures[f"partition_k{other}"])
    yield exhibits.models(tables["models"])
    yield exhibits.estimates(tables["estimates"])
    if len(tables["covariates"]):
        yield exhibits.covariates(tables["covariates"])
    if "points_given" in tables:
        caption = (
            "The points among patients with this value, from a model in which the covariate shifts the mean curve."
        )
        yield document.figure("Principal points given a covariate", caption, figures["points_given"])
    yield flow_table("Patients and visits analysed", tables["flow"])
