"""The demonstration from the pinned conda environment, under a host that has only Snakemake."""

import subprocess
import sys

import pandas as pd
import pytest
import yaml

from moodcourse.reporting.tables import read_table
from support.data import ROOT
from support.project import Project


@pytest.mark.conda
def test_the_demonstration_gives_the_same_numbers_under_conda(tmp_path):
    # A host with the scientific packages would lend them to jobs, and hide one that the environment lacks.
    host = tmp_path / "host"
    subprocess.run([sys.executable, "-m", "venv", host], check=True)
    install = [host / "bin/pip", "install", "--quiet", "snakemake", "--constraint", ROOT / "envs/requirements.txt"]
    subprocess.run(install, check=True)
    demonstration = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    with_conda = Project(tmp_path / "conda", demonstration, python=str(host / "bin/python"))
    output = with_conda.run("--sdm", "conda", "--conda-prefix", ROOT / ".cache/environments")
    assert "Activating conda environment" in output
    assert "Failed to install conda environment from pin file" not in output

    Project(tmp_path / "pip", demonstration).run("tables")
    tables = sorted(path.relative_to(tmp_path / "pip") for path in tmp_path.glob("pip/results/*/*/tables/*.csv"))
    assert tables
    for path in tables:
        ours, theirs = (read_table(tmp_path / side / path) for side in ("pip", "conda"))
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-3, atol=1e-3, obj=str(path))
