"""One small run from a survey's file to the report, and what reruns after each kind of change."""

import json
from functools import partial

import pandas as pd
import pytest

from moodcourse.analyses.scoring import predict_from_config
from moodcourse.simulation.community_survey import simulate_survey
from moodcourse.simulation.survey_analysis import ANALYSIS, THREE_WAY_RATIOS
from support.data import example_config
from support.interface import assert_python_agrees
from support.project import Project, changed, stages
from support.surveys import DESIGN

AWKWARD = "=<script>$x^$"
DERIVE = {"years": "age - onset_age", AWKWARD: "fatigue"}
COURSE = {
    "method": "subtypes",
    "dataset": "first",
    "validate_on": ["second"],
    "predictors": ["panic", "suicidality", AWKWARD],
    "cut_points": {"onset_age": [19, 34]},
    "outcomes": {name: ANALYSIS["outcomes"][name] for name in ("persistence", "hospitalisation")},
    "trees": {"number": 5},
    "k": [3, 4],
    "starts": 5,
    "folds": 3,
    "crossfit_folds": 2,
    "describe_by": ["country"],
    "bootstrap": 3,
}
CONFIG = {
    "datasets": {
        "first": {"subject": "respondent", "subjects": {"path": "first.csv"}, "survey": DESIGN, "derive": DERIVE},
        "second": {"subjects": {"path": "second.csv"}, "derive": DERIVE, "simulated": True},
    },
    "analyses": {"course": COURSE},
}

rules = partial(stages, "subtypes")
CLUSTERS = rules("freeze classify validate bootstrap replicate")
LASSOS = rules("fit crossfit reselect") | CLUSTERS


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a survey")
    people = simulate_survey("community_survey", 1, 1800, THREE_WAY_RATIOS)["respondents"]
    people[:1500].to_csv(folder / "first.csv", index=False)
    people[1500:].drop(columns=["admitted", "country"]).to_csv(folder / "second.csv", index=False)
    project = Project(folder, CONFIG)
    project.run()
    return project


def test_result_files_have_their_public_columns(project):
    assert list(project.table("course", "coefficients"))[:3] == ["outcome", "term", "ratio"]
    assigned = project.table("course", "assignments", "patients")
    assert list(assigned)[:6] == ["dataset", "trial", "subject", "group", "label", "probability"]
    assert assigned["group"].dtype == int
    assert assigned.groupby("dataset").size().to_dict() == {"first": 1500, "second": 300}
    assert list(pd.read_parquet(project.folder / "results/datasets/first/subjects.parquet"))[:2] == ["trial", "subject"]
    assert json.loads((project.folder / "results/analyses/course/model.json").read_text())["format_version"] == 2


def test_the_command_line_scores_a_survey_as_validation_does(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    scored, _ = predict_from_config("results/analyses/course/model.json", "my config.yaml", "second")
    assigned = project.table("course", "assignments", "patients").query("dataset == 'second'")
    assert scored["group"].tolist() == assigned["group"].tolist()


def test_the_true_interaction_is_selected_throughout(project):
    selection = project.table("course", "selection").set_index(["outcome", "term"])
    row = selection.loc["persistence", "onset_age <= 19 and panic and suicidality"]
    assert (row["selected"], row["resamples"], row["share_of_resamples"]) == (True, 3, 1)


def test_a_validation_survey_may_lack_an_outcome(project):
    aucs = project.table("course", "auc").query("dataset == 'second'").groupby("outcome")["auc"].count()
    assert aucs.to_dict() == {"hospitalisation": 0, "persistence": 4}
    assert "lacks this outcome" in project.report


def test_exports_hold_no_subject_id_and_labels_stay_text(project):
    results = project.folder / "results"
    for path in [*results.glob("*/*/tables/*"), *results.glob("*/*/model.json"), results / "report.html"]:
        assert "SIM-" not in path.read_text("utf-8"), path
    assert f"'{AWKWARD}" in (results / "analyses/course/tables/coefficients.csv").read_text()
    assert "<script>" not in project.report
    assert "&lt;script&gt;$x^$" in project.report
    simulated = project.table("course", "screening").groupby("dataset")["simulated"].all()
    assert simulated.to_dict() == {"first": False, "second": True}


@pytest.mark.parametrize(
    ("changes", "reruns"),
    [
        ({"analyses.course.k": [3, 4, 5]}, CLUSTERS),
        ({"analyses.course.bootstrap": 4}, rules("reselect bootstrap replicate")),
        ({"analyses.course.recurrence": 0.5}, LASSOS),
        ({"analyses.course.trees": {"number": 5, "cp": 0.02}}, rules("grow") | LASSOS),
        (
            {"datasets.second.domain": "age < 60"},
            {
                "harmonise_survey",
                "describe_survey",
            }
            | rules("count classify"),
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_what_reruns_after_a_change_to_the_config(project, changes, reruns):
    assert project.pending(changes=changes) == reruns


def test_nhanes(real_data, tmp_path):
    project = Project(tmp_path, changed(example_config("nhanes", real_data), {"analyses.burden.bootstrap": 0}))
    project.run()
    means = project.table("burden", "outcomes").set_index("outcome")[["mean", "mean_se"]]
    assert means.loc["hospital_stay"].tolist() == pytest.approx([0.192719, 0.009368], abs=1e-6)
    assert means.loc["unable_to_work"].tolist() == pytest.approx([0.437140, 0.012829], abs=1e-6)
    assert len(project.table("burden", "assignments", "patients")) == 3168


def test_python_gives_what_the_workflow_gives(project):
    assert_python_agrees(project, "course")
