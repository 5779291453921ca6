"""One small run from files to report, and what reruns after each kind of change."""

import json
from functools import partial

import pandas as pd
import pytest

from moodcourse.analyses.early_improvement.predict import predict
from moodcourse.config.layouts.antidepressant_trials import LAYOUTS
from moodcourse.data.dataset import Dataset
from moodcourse.evaluation.roc import auc
from moodcourse.simulation.cohorts import write_cohort
from support.data import example_config
from support.interface import assert_python_agrees
from support.project import Project, changed, stages

AWKWARD_LABELS = {"T01": "<script>$x^$", "T02": "=1+1"}
CONFIG = {
    "datasets": {
        "first": LAYOUTS["antidepressant_trials"],
        "second": {"simulate": "antidepressant_trials", "patients": 200, "seed": 2},
    },
    "analyses": {
        "early": {
            "method": "early_improvement",
            "dataset": "first",
            "validate_on": ["second"],
            "outcomes": ["response"],
            # No trial ran to week 20.
            "outcome_weeks": [6, 20],
            "demographics": ["AGE"],
            "models": ["total", "items", "treatment"],
            "leave_one_trial_out_models": ["total", "items"],
            "folds": 3,
            "validation": "split",
            "bootstrap": 3,
        }
    },
}

rules = partial(stages, "early_improvement")
FIT = rules("fit crossfit validate reselect replicate")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a pool")
    write_cohort("antidepressant_trials", folder, patients=300)
    for file in folder.glob("*.csv"):
        pd.read_csv(file).replace(AWKWARD_LABELS).to_csv(file, index=False)
    project = Project(folder, CONFIG)
    project.run(cores=1)
    return project


def test_performance_has_its_public_columns_and_follows_from_the_predictions(project):
    judged = project.table("early", "performance")
    public = ["dataset", "outcome", "week", "model", "population", "n", "events", "auc", "auc_low", "auc_high"]
    assert list(judged)[:10] == public
    assert set(judged.week) == {6}
    assert project.table("early", "models").query("week == 20").note.str.contains("no training patient").all()
    scored = project.table("early", "predictions", "patients").query("week == 6 and held_out != False")
    for row in judged.query("week == 6 and model == 'items'").itertuples():
        own = scored[scored.dataset == row.dataset].dropna(subset=["observed", "probability_items"])
        assert (row.n, row.auc) == (len(own), pytest.approx(auc(own.probability_items, own.observed)))
        assert row.accuracy == pytest.approx((own.predicted_items == own.observed).mean())
    results = project.folder / "results"
    again = predict(results / "analyses/early/model.json", Dataset.load(results / "datasets/second")).query("week == 6")
    assert again.probability_items.tolist() == pytest.approx(
        scored.query("dataset == 'second'").probability_items.tolist(), nan_ok=True
    )


def test_exports_hold_no_subject_id_and_labels_stay_text(project):
    results = project.folder / "results"
    for path in [*results.glob("*/*/tables/*"), *results.glob("*/*/model.json"), results / "report.html"]:
        assert "SIM-" not in path.read_text("utf-8"), path
    assert json.loads((results / "analyses/early/model.json").read_text())["format_version"] == 2
    assert set(AWKWARD_LABELS.values()) < set(project.table("early", "trials").trial)
    simulated = project.table("early", "performance").groupby("dataset").simulated.all()
    assert simulated.to_dict() == {"first": False, "second": True}
    section = json.loads((results / "analyses/early/work/section.json").read_text("utf-8"))
    assert sum("image" in exhibit for exhibit in section["exhibits"]) == 9


@pytest.mark.parametrize(
    ("changes", "reruns"),
    [
        ({"analyses.early.bootstrap": 4}, rules("reselect replicate")),
        ({"analyses.early.leave_one_trial_out_models": ["total"]}, rules("leave_out replicate")),
        ({"analyses.early.models": ["total", "items"]}, rules("prepare leave_out") | FIT),
        ({"seed": 2}, rules("prepare leave_out") | FIT),
        (
            {"datasets.second.patients": 210},
            {"simulate_cohort", "harmonise_dataset", "describe_dataset"} | rules("validate"),
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_what_reruns_after_a_change_to_the_config(project, changes, reruns):
    assert project.pending(changes=changes) == reruns


def test_the_real_items_of_one_small_trial(real_data, tmp_path):
    project = Project(tmp_path, changed(example_config("cesd_items", real_data), {"analyses.early.bootstrap": 10}))
    project.run(cores=1)
    # The same count straight from the file, whose own totals take the reversed items into account.
    totals = pd.read_csv(real_data / "cesd_items.csv").pivot_table("cesdTotal", "id", "occasion", "first")
    complete = totals.dropna(subset=[0, 2, 3])[lambda rows: rows[0] > 0]
    observed = project.table("early", "predictions", "patients").query("outcome == 'response' and week == 6").observed
    assert (observed.count(), observed.sum()) == (len(complete), (2 * complete[3] <= complete[0]).sum())
    assert project.table("early", "models").converged.all()
    assert "one trial, so an ordinary logistic model" in project.report


def test_python_gives_what_the_workflow_gives(project):
    assert_python_agrees(project, "early")
