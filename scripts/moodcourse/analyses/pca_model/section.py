"""The report's section on one PCA population model."""

from collections.abc import Iterator, Mapping
from typing import Any

from moodcourse.analyses.pca_model import exhibits
from moodcourse.analyses.pca_model.findings import cautions, findings
from moodcourse.analyses.pca_model.methods import methods
from moodcourse.data.dataset import Description
from moodcourse.reporting import document
from moodcourse.reporting.document import Figures
from moodcourse.reporting.flow import flow_table
from moodcourse.reporting.guidelines import closing_sentence
from moodcourse.reporting.tables import Tables

_FIGURES = {
    "selection": (
        "Choosing the number of components",
        "A: eigenvalues of the covariance between visits; those near the residual variance are noise. "
        "B: bars are one standard error of the difference from the least error.",
    ),
    "components": (
        "What each component does",
        "The mean over arms, and the curves of patients two standard deviations along one component. Percentages "
        "are shares of the variance between patients. Bands, if any, hold 95% of the resampled loadings.",
    ),
    "individual_fits": (
        "Individual fits",
        "Training patients at evenly spaced ranks of misfit. Curves go on after drop-out, with wider bands.",
    ),
    "predictive_check": (
        "Visual predictive check",
        "The 5th, 50th and 95th percentiles. If the model is right, the lines stay in the bands at about 95% of "
        "points. The dots need not, since those who stay differ from those who leave. Arms go by the model's names.",
    ),
    "residuals": (
        "Errors by visit, and forecasts",
        "Held-out errors: the 5th, 25th, 50th, 75th and 95th percentiles; grey lines mark where the 5th, "
        "50th and 95th belong. Forecast: the error in forecasting the last score, as visits accrue.",
    ),
    "comparison": (
        "Held-out error of each model",
        "A model right of zero predicts worse than the PCA model. Bars are 95% intervals, and labels are the errors "
        "themselves.",
    ),
    "simulation_study": (
        "Simulation study (simulated data)",
        "A model right of zero recovers the true curves worse than the PCA model. Bars are 95% Monte Carlo "
        "intervals, and labels are the errors themselves.",
    ),
}


def describe_analysis(
    name: str, settings: Mapping[str, Any], about: Description, tables: Tables, figures: Figures
) -> document.Section:
    simulated = bool(tables["flow"]["simulated"].any())
    return document.section(
        f"PCA population model: {name}",
        f"analyses/{name}",
        simulated,
        findings(settings, tables),
        cautions(tables),
        _exhibits(tables, figures),
        [*methods(settings, about, tables), closing_sentence(settings, simulated)],
    )


def _exhibits(tables: Tables, figures: Figures) -> Iterator[document.Exhibit]:
    def figure(name: str) -> document.Exhibit:
        return document.figure(*_FIGURES[name], figures[name])

    yield from (figure("selection"), exhibits.selection(tables["components"]))
    yield from (figure("components"), exhibits.variances(tables["variances"]))
    if "stability" in tables:
        yield exhibits.stability(tables["stability"])
    yield exhibits.means(tables["means"])
    yield from map(figure, ("individual_fits", "predictive_check", "residuals"))
    yield exhibits.forecast(tables["forecast"])
    yield from (figure("comparison"), exhibits.comparison(tables["comparison"]))
    if len(tables["parametric_estimates"]):
        yield exhibits.parametric(tables["parametric_estimates"])
    if "simulation_study" in tables:
        yield from (figure("simulation_study"), exhibits.study(tables["simulation_study"]))
    yield flow_table("Patients and visits analysed", tables["flow"])
