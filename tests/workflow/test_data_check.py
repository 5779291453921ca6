"""The data check stands alone, comes before every model, and refits none."""

import pytest

from moodcourse.reporting.tables import read_table
from support import layouts
from support.project import Project, changed

ANALYSIS = {"analyses": {"cut": {"method": "principal_points", "dataset": "used", "basis": "linear", "k": [2]}}}
FIT = "results/analyses/cut/tables/models.csv"
CHECK = {"harmonise_dataset", "describe_dataset"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    trial = layouts.simulated_trial().replace({"Drug": "@<b>$x^$"})
    used, other = layouts.excel(trial, folder), layouts.csv(trial, folder)
    other["visits"]["path"] = {"A": "trial.csv", "B": "trial.xlsx"}
    project = Project(folder, {"datasets": {"used": used, "other": other}})
    project.run(cores=1)
    return project


def test_a_config_without_analyses_gives_just_the_check(project):
    results = project.folder / "results"
    assert {path.name for path in results.iterdir() if path.is_dir()} == {"datasets", "work"}
    assert read_table(results / "datasets/other/tables/arms.csv")["patients"].tolist() == [24, 24]
    assert "\n'@<b>" in (results / "datasets/used/tables/visits.csv").read_text()
    assert project.report.count("<img") == 2
    assert "@&lt;b&gt;$x^$" in project.report


def test_a_fault_in_any_data_set_stops_the_first_model_but_a_change_refits_none(project):
    config = project.config | ANALYSIS
    faulty = changed(config, {"datasets.other.visits.score": "AGE"})
    done = project.call(FIT, "--keep-going", config=faulty, cores=1)
    assert "outside the range" in done.stdout
    assert not (project.folder / FIT).exists()

    project.run(FIT, config=config, cores=1)
    fitted, written = Project(project.folder, config), (project.folder / FIT).stat().st_mtime_ns
    assert fitted.pending(FIT, "data", changes={"datasets.third": config["datasets"]["used"]}) == CHECK
    edited = changed(config, {"datasets.other.covariates": []})
    assert "describe_dataset" in project.run(FIT, "data", config=edited, cores=1)
    assert (project.folder / FIT).stat().st_mtime_ns == written
    both = {"datasets.other.covariates": ["AGE"], "analyses.cut.min_visits": 2}
    assert Project(project.folder, edited).pending(FIT, "data", changes=both) == CHECK | {"principal_points_fit"}
