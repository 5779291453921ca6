"""The report's section on one growth mixture analysis."""

from collections.abc import Iterator, Mapping
from typing import Any

from moodcourse.analyses.growth_mixture import exhibits
from moodcourse.analyses.growth_mixture.continuum_report import continuum_exhibits
from moodcourse.analyses.growth_mixture.dropout_report import dropout_exhibits
from moodcourse.analyses.growth_mixture.findings import cautions, findings
from moodcourse.analyses.growth_mixture.methods import checklist, methods
from moodcourse.analyses.growth_mixture.plausibility import published_rows
from moodcourse.analyses.growth_mixture.points_report import points_exhibits
from moodcourse.analyses.response_report import arms_exhibit, response_exhibit
from moodcourse.data.dataset import Dataset
from moodcourse.reporting import document
from moodcourse.reporting.document import Figures
from moodcourse.reporting.flow import flow_table
from moodcourse.reporting.guidelines import closing_sentence
from moodcourse.reporting.stability import stability_exhibits
from moodcourse.reporting.tables import Tables

_CLASSES = (
    "Up to 120 patients of each class in grey, under its mean curve with a 95% band, which ends where its members' "
    "data "
    "do. Dots are the means of those seen at a visit, and crosses the model's fit to those same patients: they should "
    "coincide, though both leave the curve if those who stay differ from those who left."
)


def describe_analysis(
    name: str,
    settings: Mapping[str, Any],
    training: Dataset,
    fast_week: float,
    published: Mapping[str, Any],
    tables: Tables,
    figures: Figures,
) -> document.Section:
    """`published` is empty unless the data are the built-in cohort."""
    datasets, labels = settings["all_datasets"], tables["class_curves"].drop_duplicates("group")["label"].tolist()
    simulated = bool(tables["classes"]["simulated"].any())
    shown = [
        response_exhibit(tables["response"]),
        *_classes(datasets, labels, tables, figures),
        *continuum_exhibits(tables, figures),
        *stability_exhibits(tables, figures),
        *points_exhibits(tables, figures),
        *dropout_exhibits(tables, figures),
        *_prediction(datasets[0], tables, figures),
        arms_exhibit(tables["arms"]),
        *_members(labels, tables),
        *_checks(tables, figures),
        exhibits.parameters(tables["estimates"]),
        flow_table("Patients and visits analysed", tables["flow"]),
    ]
    if published:
        shown.append(document.beside_published([published["paper"]], ["Figure"], published_rows(published, tables)))
    return document.section(
        f"Growth mixture: {name}",
        f"analyses/{name}",
        simulated,
        findings(settings, tables),
        cautions(settings, tables),
        shown,
        [*methods(settings, training, tables, fast_week), closing_sentence(settings, simulated)],
        [checklist(settings, training, tables)],
    )


def _classes(datasets: list[str], labels: list[str], tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    yield document.figure(
        "The chosen classes", f"{_CLASSES} (The paper's Figure 1.)", figures[f"classes_{datasets[0]}"]
    )
    for name in datasets[1:]:
        yield document.figure(f"The frozen classes applied to {name}", _CLASSES, figures[f"classes_{name}"])
    if len(labels) > 1:
        yield exhibits.falls(tables["class_falls"])
        yield exhibits.shares(tables["shares"])
        if len(tables["nnt"]):
            yield exhibits.contrasts(tables["nnt"])
        yield exhibits.sizes(tables["classes"])
    caption = (
        "Each line is a family of models, with the best arm effect for each number of classes, and lower is better. "
        "Hollow dots have a fault, which the table of models names. The ring marks the chosen model."
    )
    yield document.figure("Choosing the number of classes", caption, figures["selection"])
    yield exhibits.models(
        tables["models"].query("model == 'growth_mixture' and arm == 'all'"), tables["model_curves"], "Growth mixtures"
    )
    if "likelihood_ratio" in tables:
        yield exhibits.likelihood_ratio(tables["likelihood_ratio"])
    if len(tables["variance_explained"]):
        yield exhibits.variance_explained(tables["variance_explained"], len(labels))


def _prediction(training: str, tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    if len(tables["prediction_rules"]):
        caption = (
            "A curve nearer the top left corner tells the class better. Solid lines use the percent improvement and "
            "dashed ones the score. Dots mark the greatest Youden index."
        )
        yield document.figure("Telling the class early", f"{caption} (The paper's Figure 3.)", figures["roc"])
    for key, rules in tables["prediction_rules"].groupby(["dataset", "standard"], sort=False):
        yield exhibits.rules_against_class(rules) if key == (training, "class") else exhibits.rules_elsewhere(rules)


def _members(labels: list[str], tables: Tables) -> Iterator[document.Exhibit]:
    yield exhibits.comparison(
        tables["baseline"], labels, "Baseline characteristics", "baseline", "(The paper's Table 5.)"
    )
    yield exhibits.course(tables["course"])
    yield exhibits.withdrawals(tables["withdrawals"], labels)
    if len(tables["adverse_events"]):
        yield exhibits.comparison(tables["adverse_events"], labels, "Adverse events", "adverse_events", "")


def _checks(tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    models = tables["models"]
    if len(tables.get("latent_curves", ())):
        caption = "A free mean for each class and visit, with no random effects. Colours follow the kind of response."
        yield document.figure("Latent classes", f"{caption} (The paper's Figure 2.)", figures["latent_classes"])
        yield exhibits.cross_classification(tables["cross_classification"])
        yield exhibits.models(models.query("model == 'latent_classes'"), tables["model_curves"], "Latent class models")
    if len(by_arm := models.query("arm != 'all'")):
        caption = (
            "The chosen number of classes fitted within each arm, with their shares. Curves near the dashed ones "
            "mean that treatment changes the classes' shares and not their shapes."
        )
        yield document.figure("Refits by arm", caption, figures["by_arm"])
        yield exhibits.models(by_arm, tables["model_curves"], "Models by arm")
    caption = "Each with its best arm effect. Thicker lines are larger classes, and chosen models are in bold."
    yield document.figure("Mean curves of every model", caption, figures["mean_curves"])
    caption = (
        "Each start's log-likelihood minus the best. A long run at 0 means that the optimum is found easily. "
        "Crosses did not converge, or collapsed on to one score."
    )
    yield document.figure("Starts", caption, figures["starts"])
