import subprocess
import sys

import pandas as pd
import pytest

from moodcourse.cli.main import main
from moodcourse.config.project import load_config
from moodcourse.config.text import read_config
from moodcourse.data.readers.harmonise import harmonise
from moodcourse.errors import Refusal
from support import layouts
from support.data import ROOT

TRIAL = layouts.simulated_trial()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("layout", [each for each in layouts.LAYOUTS if each is not layouts.archive])
def test_the_drafted_config_reads_the_trial_as_it_stands(layout, tmp_path):
    expected, _ = harmonise("trial", layout(TRIAL, tmp_path))
    sheet = ["--sheet", "Scores"] if layout is layouts.excel else []
    assert main(["init", *(path.name for path in tmp_path.iterdir()), *sheet]) == 0
    (drafted,) = load_config(read_config("config.yaml")).datasets.values()
    dataset, _ = harmonise("trial", drafted)
    assert dataset.description == expected.description
    pd.testing.assert_frame_equal(dataset.visits, expected.visits)
    pd.testing.assert_frame_equal(dataset.subjects, expected.subjects)


def test_what_cannot_be_told_is_marked_and_stops_a_run(tmp_path):
    (tmp_path / "a: #1.csv").write_text("id,arm,visit,hamd\n1,No,010,20\n1,No,yes,9\n2,#x: y,010,20\n")
    (tmp_path / "adtte.csv").write_text("id,AVAL,CNSR,TRTP\n1,5,0,Placebo\n")
    assert main(["init", "adtte.csv", "a: #1.csv"]) == 0
    blanks = "scale, control, visits.time_values.010, visits.time_values.yes, relapse.time_unit"
    with pytest.raises(Refusal, match=blanks.replace(", ", ", [a-z_.0-9]*")):
        load_config(read_config("config.yaml"))


def test_nothing_is_overwritten_and_a_failure_leaves_no_file(tmp_path, capsys):
    layouts.csv(TRIAL, tmp_path)
    before = (tmp_path / "trial.csv").read_bytes()
    assert main(["init", "trial.csv", "--output", "trial.csv"]) == 1
    assert "trial.csv exists" in capsys.readouterr().err
    assert main(["init", "absent.csv"]) == 1
    assert "absent.csv cannot be opened" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"trial.csv": before}


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "moodcourse", "--help"]
    done = subprocess.run(command, cwd=ROOT / "scripts", capture_output=True, text=True, check=True)
    assert "predict" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a:\n  b: 1\n  b: 2\n", "line 3.*'b' is given twice"),
        ("a: {site: 010}\n", "line 1.*010 as another number"),
        ("a:\n\tb: 1\n", "line 2 cannot be read"),
        ("", "holds no keys"),
    ],
)
def test_a_config_that_yaml_would_misread_is_refused(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(Refusal, match=message):
        read_config("config.yaml")


def test_a_file_without_visits_is_pointed_to_the_page_on_surveys(tmp_path):
    (tmp_path / "survey.csv").write_text("SEQN,DPQ010,WTMEC2YR\n1,0,2.5\n2,3,1.5\n")
    assert main(["init", "survey.csv"]) == 0
    assert "docs/surveys.md" in (tmp_path / "config.yaml").read_text()


@pytest.mark.parametrize("arms", [["Placebo", "Drug"], ["Drug"]])
def test_the_treatment_effect_is_drafted_for_a_trial_with_a_control_arm(arms, tmp_path):
    rows = [f"{number},{arm},{week},20" for number, arm in enumerate(arms) for week in (0, 4)]
    (tmp_path / "trial.csv").write_text("\n".join(["id,arm,week,madrs", *rows]))
    assert main(["init", "trial.csv"]) == 0
    head, analyses = (tmp_path / "config.yaml").read_text().split("# analyses:")
    (tmp_path / "config.yaml").write_text(head + "analyses:" + analyses.replace("\n# ", "\n"))
    assert bool(load_config(read_config("config.yaml")).analyses_using("treatment_effect")) == (len(arms) > 1)
