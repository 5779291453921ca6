import subprocess
import sys

import pytest
import yaml

from support.data import ROOT
from support.project import Project, changed

CONFIG = {
    "datasets": {
        "trial": {"scale": "hamd17", "subject": "id", "visits": {"path": "trial.csv", "time": "week", "score": "hamd"}}
    },
    "analyses": {"cut": {"method": "principal_points", "dataset": "trial"}},
}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"datasets.trial.visits.score": "HAMD17"}, "trial.csv has no column 'HAMD17'"),
        ({}, "(row 3: '99'): the score is outside the range of HAMD-17"),
        ({"analyses.cut.min_visit": 2}, "unknown key 'min_visit'. Did you mean 'min_visits'?"),
    ],
)
def test_bad_input_gives_one_message_and_no_result(tmp_path, changes, message):
    (tmp_path / "trial.csv").write_text("id,week,hamd\n1,0,20\n1,1,99\n")
    done = Project(tmp_path, changed(CONFIG, changes)).call()
    assert done.returncode == 1
    assert done.stdout.count(message) == 1, done.stdout
    assert "Traceback" not in done.stdout
    assert not [path for path in tmp_path.glob("results/**/*") if path.is_file()]


def test_a_config_in_the_working_directory_replaces_the_demonstration(tmp_path):
    def planned():
        command = [sys.executable, "-m", "snakemake", "--dry-run", "--directory", tmp_path]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    assert "study_a" in planned()
    (tmp_path / "trial.csv").touch()
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text(yaml.safe_dump(CONFIG))
    plan = planned()
    assert "analyses/cut/model.json" in plan
    assert "study_a" not in plan
