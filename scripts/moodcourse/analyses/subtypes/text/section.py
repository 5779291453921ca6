"""The report's section on one subtypes analysis."""

from collections.abc import Iterator

from moodcourse.analyses.stability.text import stability_cautions, stability_exhibits, stability_findings
from moodcourse.analyses.stage import Run
from moodcourse.analyses.subtypes import tables as declared
from moodcourse.analyses.subtypes.text import exhibits
from moodcourse.analyses.subtypes.text.findings import cautions, findings, of_survey
from moodcourse.analyses.subtypes.text.methods import checklist, methods
from moodcourse.analyses.subtypes.text.plausibility import beside_published
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey
from moodcourse.reporting import document
from moodcourse.reporting.flow import FLOW
from moodcourse.reporting.guidelines import closing_sentence
from moodcourse.reporting.tables import Tables
from moodcourse.simulation.published import published_figures


def describe_analysis(run: Run[SubtypesConfig, Survey]) -> document.Section:
    settings, tables = run.settings, run.tables
    about = run.training.description
    published = published_figures("subtypes", run.cohorts.get(settings.dataset))
    surveys = settings.all_datasets
    simulated = bool(tables["groups"]["simulated"].any())
    shown = [*_performance(surveys, tables), *_groups(surveys, tables), *_models(tables)]
    shown += [beside_published(published, surveys[0], tables)] if published else []
    return document.section(
        f"Subtypes: {run.name}",
        f"analyses/{run.name}",
        simulated,
        [*findings(tables, surveys), *stability_findings(tables)],
        [*cautions(tables, surveys), *stability_cautions(tables)],
        shown,
        [*methods(settings, about, tables), closing_sentence(run.seed, simulated)],
        [checklist(settings, about, tables)],
    )


def _performance(surveys: list[str], tables: Tables) -> Iterator[document.Exhibit]:
    caption = (
        "Right of 1, group 3 has the outcome more often. Lines are design-based 95% intervals, which "
        "take the groups as given. Out of fold, each respondent is grouped by trees, lassos and clusters that were "
        "fitted without them, and the intervals are widened by √2."
    )
    yield document.figure("Risk in group 3", caption, "relative_risks")
    yield exhibits.aucs(tables["auc"], tables["auc_out_of_fold"])
    yield declared.SCREENING_OUT_OF_FOLD.exhibit(tables["screening_out_of_fold"])
    for name in surveys:
        title, caption = f"Screening in {name}", "The frozen model, with the training survey's cuts for the top rates."
        if name == surveys[0]:
            title, caption = (
                "Screening, apparent",
                "In the data that were fitted, and so optimistic (the paper's Table 3).",
            )
        yield declared.SCREENING.exhibit(of_survey(tables["screening"], name), title=title, caption=caption)


def _groups(surveys: list[str], tables: Tables) -> Iterator[document.Exhibit]:
    if len(tables["portrait"]):
        yield declared.PORTRAIT.exhibit(tables["portrait"])
    for name in surveys:
        yield exhibits.symptoms(name, of_survey(tables["symptoms"], name), of_survey(tables["groups"], name))
    caption = (
        "Each line is a cluster, with its weighted share of the respondents. Lines that do not cross mean that the "
        "clusters rank alike on every outcome. (The paper's Figure 1.)"
    )
    yield document.figure("Clusters of predicted risk", caption, "cluster_profiles")
    yield exhibits.solutions(tables["solutions"])
    yield from stability_exhibits(tables)


def _models(tables: Tables) -> Iterator[document.Exhibit]:
    yield exhibits.coefficients(tables["coefficients"], tables["selection"], tables["lassos"])
    if len(tables["correlations"]):
        yield exhibits.factor(tables["correlations"], tables["loadings"])
    yield declared.TREES.exhibit(tables["trees"])
    if len(tables["interactions"]):
        yield declared.INTERACTIONS.exhibit(
            tables["interactions"].nlargest(declared.MOST_CONJUNCTIONS, "share_of_trees")
        )
    yield declared.SAMPLE.exhibit(tables["sample"])
    yield declared.OUTCOMES.exhibit(tables["outcomes"])
    yield FLOW.exhibit(tables["flow"], title="Respondents analysed")
