"""Targets, leftovers, captions and reasons for failure, without running a job."""

import re
from pathlib import Path

import jinja2
import pytest
from docutils.core import publish_doctree

from moodcourse.cli.main import main
from moodcourse.jobs.captions import caption_file, place_in_report, write_captions
from moodcourse.jobs.logs import logged, reasons_for_failure
from moodcourse.jobs.manifest import retire_leftovers, writing
from support.project import Project


def test_each_analysis_is_a_target_even_if_its_name_is_taken(tmp_path):
    analysis = {"method": "principal_points", "dataset": "study", "k": [2], "bootstrap": 0}
    analyses = dict.fromkeys(["first-cut", "first", "models", "all", "render_report", "report"], analysis)
    project = Project(tmp_path, {"datasets": {"study": {"simulate": "fluoxetine_study_a"}}, "analyses": analyses})
    plan = project.run("first-cut", "analysis.report", "analysis.render_report", "--dry-run")
    assert set(re.findall(r"results/analyses/([\w-]+)/", plan)) == {"first-cut", "report", "render_report"}
    assert "results/report.html" not in plan


def test_leftovers_are_what_a_run_wrote_and_no_longer_wants(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wanted = ["kept/figures/k6.png", "gone/tables/now an input.csv", "kept/work"]
    unwanted = ["kept/figures/k7.png", "gone/work"]
    root, others = Path("results/analyses"), ["kept/work/fit.json", "gone/work/fit.json", "gone/tables/mine.csv"]
    for file in [*wanted[:2], unwanted[0], *others]:
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).touch()
    with writing([root / path for path in wanted + unwanted]):
        pass
    retired = retire_leftovers(str(tmp_path / root / path) for path in wanted) / root
    moved = {str(path.relative_to(retired)) for path in retired.rglob("*.*")}
    assert moved == {"gone/work/fit.json", "kept/figures/k7.png"}
    assert (root / "gone/tables/mine.csv").exists()
    assert retire_leftovers(str(root / path) for path in wanted) is None


def test_a_users_label_stays_text_in_a_caption(tmp_path):
    label, result = "{{ 6 * 7 }} {# *a* `b`_ <i> |c|\n\n.. include:: notes", "results/analyses/a/figures/b.png"
    exhibit = {"title": "1. Arms", "caption": label, "source": "figures/b.pdf"}
    write_captions([result], [{"folder": "analyses/a", "simulated": True, "exhibits": [exhibit]}], tmp_path)
    shown = publish_doctree(jinja2.Template(caption_file(tmp_path, result).read_text()).render()).astext()
    assert shown == f"1. Arms. {' '.join(label.split())}\n\nSimulated data."
    assert not place_in_report("results/analyses/a/patients/assignments.csv")


def test_a_killed_job_is_told_from_one_that_finished(tmp_path):
    with logged(str(tmp_path / "finished.log")):
        (tmp_path / "killed.log").write_text((tmp_path / "finished.log").read_text())
    (tmp_path / "another tool.log").write_bytes(b"\xff")
    (reason,) = reasons_for_failure(str(tmp_path), 0)
    assert "too little memory" in reason
    assert reason.endswith(f"See {tmp_path / 'killed.log'}")


@pytest.mark.parametrize(
    ("encoding", "more", "message"), [("utf-16", [], "Save it as UTF-8"), ("utf-8", ["figures"], "put it before")]
)
def test_run_explains_what_snakemake_would_not(tmp_path, capsys, encoding, more, message):
    (tmp_path / "config.yaml").write_text("datasets: {}", encoding)
    assert main(["run", "--cores", "1", "--configfile", str(tmp_path / "config.yaml"), *more]) == 1
    assert message in capsys.readouterr().err
