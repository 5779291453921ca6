"""The report's section on one subtypes analysis."""

from collections.abc import Iterator, Mapping
from typing import Any

from moodcourse.analyses.subtypes import exhibits
from moodcourse.analyses.subtypes.findings import cautions, findings, of_survey
from moodcourse.analyses.subtypes.methods import checklist, methods
from moodcourse.analyses.subtypes.plausibility import beside_published
from moodcourse.data.survey import SurveyDescription
from moodcourse.reporting import document
from moodcourse.reporting.document import Figures
from moodcourse.reporting.flow import flow_table
from moodcourse.reporting.guidelines import closing_sentence
from moodcourse.reporting.stability import stability_cautions, stability_exhibits, stability_findings
from moodcourse.reporting.tables import Tables


def describe_analysis(
    name: str,
    settings: Mapping[str, Any],
    about: SurveyDescription,
    published: Mapping[str, Any],
    tables: Tables,
    figures: Figures,
) -> document.Section:
    """`published` is empty unless the data are the built-in cohort."""
    surveys, simulated = settings["all_datasets"], bool(tables["groups"]["simulated"].any())
    shown = [*_performance(surveys, tables, figures), *_groups(surveys, tables, figures), *_models(tables)]
    shown += [beside_published(published, surveys[0], tables)] if published else []
    return document.section(
        f"Subtypes: {name}",
        f"analyses/{name}",
        simulated,
        [*findings(tables, surveys), *stability_findings(tables)],
        [*cautions(tables, surveys), *stability_cautions(tables)],
        shown,
        [*methods(settings, about, tables), closing_sentence(settings, simulated)],
        [checklist(settings, about, tables)],
    )


def _performance(surveys: list[str], tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    caption = (
        "Right of 1, the high-risk group has the outcome more often. Lines are design-based 95% intervals, which "
        "take the groups as given. Out of fold, each respondent is grouped by trees, lassos and clusters that were "
        "fitted without them."
    )
    yield document.figure("Risk in the high-risk group", caption, figures["relative_risks"])
    yield exhibits.aucs(tables["auc"], tables["auc_out_of_fold"])
    caption = "Groups come from models fitted to the other folds."
    yield exhibits.screening(
        "Screening, out of fold", caption, tables["screening_out_of_fold"], "screening_out_of_fold"
    )
    for name in surveys:
        title, caption = f"Screening in {name}", "The frozen model, with the training survey's cuts for the top rates."
        if name == surveys[0]:
            title, caption = (
                "Screening, apparent",
                "In the data that were fitted, and so optimistic (the paper's Table 3).",
            )
        yield exhibits.screening(title, caption, of_survey(tables["screening"], name), "screening")


def _groups(surveys: list[str], tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    if len(tables["portrait"]):
        yield exhibits.portrait(tables["portrait"])
    for name in surveys:
        yield exhibits.symptoms(name, of_survey(tables["symptoms"], name), of_survey(tables["groups"], name))
    caption = (
        "Each line is a cluster, with its weighted share of the respondents. Lines that do not cross mean that the "
        "clusters rank alike on every outcome. (The paper's Figure 1.)"
    )
    yield document.figure("Clusters of predicted risk", caption, figures["cluster_profiles"])
    yield exhibits.solutions(tables["solutions"])
    yield from stability_exhibits(tables, figures)


def _models(tables: Tables) -> Iterator[document.Exhibit]:
    yield exhibits.coefficients(tables["coefficients"], tables["selection"], tables["lassos"])
    if len(tables["correlations"]):
        yield exhibits.factor(tables["correlations"], tables["loadings"])
    yield exhibits.trees(tables["trees"])
    if len(tables["interactions"]):
        yield exhibits.interactions(tables["interactions"])
    yield exhibits.sample(tables["sample"])
    yield exhibits.outcomes(tables["outcomes"])
    yield flow_table("Respondents analysed", tables["flow"])
