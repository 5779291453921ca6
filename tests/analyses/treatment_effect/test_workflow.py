"""One small run of the treatment effect from a file to the report, and what reruns after each kind of change."""

from functools import partial

import pytest

from support.effect import VISITS
from support.interface import assert_python_agrees
from support.project import Project, stages

DRUG = "=<script>$x^$"
TRIAL = {"scale": "madrs", "subject": "subject", "trial": "trial", "arm": "arm", "control": "placebo"}
TRIAL |= {"covariates": ["region", "age"], "visits": {"path": "visits.csv", "time": "week", "score": "score"}}
CONFIG = {
    "datasets": {"trial": TRIAL},
    "analyses": {"effect": {"method": "treatment_effect", "dataset": "trial", "site": "region"}},
    "figures": {"dpi": 72},
}

rules = partial(stages, "treatment_effect")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a trial")
    visits = VISITS.replace("high", DRUG).assign(subject="SIM-" + VISITS["subject"].astype(str))
    visits.to_csv(folder / "visits.csv", index=False)
    project = Project(folder, CONFIG)
    project.run(cores=1)
    return project


def test_the_results_have_their_public_columns_hold_no_id_and_keep_labels_as_text(project):
    contrasts = project.table("effect", "contrasts")
    assert {"arm", "week", "assumption", "estimate", "standard_error", "df", "p_value"} <= set(contrasts)
    assert set(contrasts["arm"]) == {"low", DRUG}
    assert contrasts["df"].notna().equals(contrasts["assumption"] == "mar")
    assert set(project.table("effect", "heterogeneity")["by"]) == {"trial", "site"}
    results = project.folder / "results"
    for path in [*results.glob("*/*/tables/*"), *results.glob("*/*/model.json")]:
        assert "SIM-" not in path.read_text("utf-8"), path
    assert "<script>" not in project.report
    assert project.report.count("<img") == 3 + len(CONFIG["datasets"])


@pytest.mark.parametrize(
    ("changes", "reruns"),
    [
        ({"analyses.effect.sensitivity": False}, rules("contrast")),
        ({"analyses.effect.adjust_for": ["age"]}, rules("fit contrast")),
        ({"analyses.effect.week": 4}, rules("fit contrast count")),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_what_reruns_after_a_change_to_the_config(project, changes, reruns):
    assert project.pending(changes=changes) == reruns


def test_python_gives_what_the_workflow_gives(project):
    assert_python_agrees(project, "effect")
