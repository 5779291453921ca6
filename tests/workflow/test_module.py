"""The workflow as a module of a user's own."""

import os
import subprocess
import sys

import pytest
import yaml

from support import layouts
from support.data import ROOT

SNAKEFILE = """
configfile: "config.yaml"

module moodcourse:
    snakefile: {source}
    config: config["moodcourse"]

use rule * from moodcourse as moodcourse_*

onsuccess:
    moodcourse.onsuccess()
onerror:
    moodcourse.onerror()
"""


def run_as_module(source, folder, score=None, **variables):
    dataset = layouts.csv(layouts.simulated_trial(), folder)
    dataset["visits"] |= {"score": score} if score else {}
    (folder / "config.yaml").write_text(yaml.safe_dump({"moodcourse": {"datasets": {"mine": dataset}}}))
    (folder / "Snakefile").write_text(SNAKEFILE.format(source=source))
    command = [sys.executable, "-m", "snakemake", "--cores", "1"]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


def test_a_jobs_error_reaches_the_terminal(tmp_path):
    done = run_as_module(repr(str(ROOT / "workflow/Snakefile")), tmp_path, score="nonesuch")
    assert "has no column 'nonesuch'" in done.stderr


@pytest.mark.slow
def test_a_hosted_module_brings_its_library(repository, tmp_path):
    # Git is told to look for that address in the local repository.
    local = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": f"url.{repository}.insteadOf", "GITHUB_TOKEN": ""}
    local |= {"GIT_CONFIG_VALUE_0": "https://github.com/owner/moodcourse", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    source = 'github("owner/moodcourse", path="workflow/Snakefile", tag="v0")'
    done = run_as_module(source, tmp_path, **local, PYTHONPATH="")
    assert done.returncode == 0, done.stderr
    commit = subprocess.run(["git", "-C", repository, "rev-parse", "v0"], capture_output=True, text=True).stdout
    assert commit.strip() in (tmp_path / "results/provenance.json").read_text()
    assert (tmp_path / "results/report.html").exists()
