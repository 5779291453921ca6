"""Installed away from the checkout, with spaces in every path, and run without a network."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
import yaml

from support import layouts
from support.data import ROOT
from support.project import EVERY_RULE, rules_in, tables_in

pytestmark = pytest.mark.slow
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def install(source, folder):
    """The command, in a new environment that borrows the dependencies of this one."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [folder / "bin/python", "-m", "pip", "install", "--quiet", "--no-deps", "--ignore-installed", source]
    subprocess.run(pip, check=True, env=ENVIRONMENT)
    # Where the system allows it, the command runs in a namespace that has no network.
    offline = ["unshare", "--map-root-user", "--net"]
    possible = subprocess.run(f"{' '.join(offline)} true", shell=True, capture_output=True).returncode == 0
    return [*offline * possible, folder / "bin/moodcourse", "run"]


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, repository], check=True)
    return install(next(folder.glob("*.whl")), folder / "my programs")


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    return install(f"git+{repository.as_uri()}@v0", tmp_path_factory.mktemp("git") / "my programs")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my study").mkdir()
    return tmp_path / "my study"


def run(command, folder, *arguments):
    done = subprocess.run([*command, *arguments], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("installation", ["from_wheel", "from_git"])
def test_the_demonstration_and_a_users_config_run_in_an_empty_folder(installation, request, folder):
    command = request.getfixturevalue(installation)
    assert {"growth_mixture_fit", "subtypes_grow", "render_report"} < rules_in(run(command, folder, "--dry-run"))
    run(command, folder, "results/datasets/study_a/tables/flow.csv", "--cores", "1")

    config = {"datasets": {"mine": layouts.csv(layouts.simulated_trial(), folder)}}
    (folder / "my config.yaml").write_text(yaml.safe_dump(config))
    run(command, folder, "--cores", "1", "--configfile", "my config.yaml")
    record = json.loads((folder / "results/provenance.json").read_text())
    assert "results/report.html" in record["result_sha256"]
    assert bool(record["moodcourse"]["commit"]) == (installation == "from_git")


def kill_in_job(command, folder, log):
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL, process_group=0) as process:
        while not (folder / log).exists():
            assert process.poll() is None, f"the run ended before {log}"
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)


def test_a_killed_run_on_one_core_resumes_to_the_same_bytes_as_two_cores_give(from_wheel, every_rule, folder):
    (folder / "config.yaml").write_text(yaml.safe_dump(EVERY_RULE, sort_keys=False))
    command = [*from_wheel, "--resume", "--cores", "1", "--configfile", "config.yaml", "--"]
    for log, outputs in {
        "logs/principal_points_fit/partition.log": ["partition/tables/covariates.csv"],
        "logs/growth_mixture_choose/classes.log": ["classes/work/chosen.json"],
    }.items():
        paths = [Path("results/analyses", output) for output in outputs]
        kill_in_job([*command, *paths], folder, log)
        # As if the job had been writing just then.
        for path in paths:
            (folder / path).write_bytes((every_rule.folder / path).read_bytes()[:10])
    run(command, folder, "all")

    resumed, unbroken = tables_in(folder), tables_in(every_rule.folder)
    assert resumed.keys() == unbroken.keys()
    assert not [path for path in unbroken if resumed[path].read_bytes() != unbroken[path].read_bytes()]


def test_python_from_the_wheel_gives_what_the_workflow_gives(from_wheel, every_rule, folder):
    program = f"""
import pathlib, sys, moodcourse
assert "my programs" in moodcourse.__file__ and pathlib.Path(moodcourse.__file__).with_name("py.typed").exists()
sys.path.append({str(ROOT / "tests")!r})
from support.interface import assert_python_agrees
from support.project import EVERY_RULE, Project
for name in EVERY_RULE["analyses"]:
    assert_python_agrees(Project(pathlib.Path({str(every_rule.folder)!r}), EVERY_RULE), name)
"""
    run([from_wheel[-2].with_name("python"), "-c", program], folder)
