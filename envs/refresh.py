"""Rewrite the conda environment, its linux-64 pin and the pip requirements from pyproject.toml. Needs conda and uv.

conda-forge is asked first, since it lags behind PyPI, and pip is then held to the same versions of our dependencies.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import tomllib
from pathlib import Path

import yaml

ENVS = Path(__file__).resolve().parent
PYPROJECT = ENVS.parent / "pyproject.toml"
ENVIRONMENT = ENVS / "moodcourse.yaml"
PIN = ENVS / "moodcourse.linux-64.pin.txt"
REQUIREMENTS = ENVS / "requirements.txt"
PYTHON = "3.11"
# The full package would bring Qt.
CONDA_NAMES = {"matplotlib": "matplotlib-base"}
# conda-forge's version of this reader has no wheels for newer Pythons.
NOT_HELD = {"pyreadstat"}


def dependencies() -> dict[str, str]:
    """The bounds on each package that jobs import. Snakemake is the host's, and conda-forge does not have it."""
    listed = tomllib.loads(PYPROJECT.read_text())["project"]["dependencies"]
    bounds = dict(re.findall(r"^([\w-]+)(.*)$", "\n".join(listed), re.MULTILINE))
    return {name: bound for name, bound in bounds.items() if name != "snakemake"}


def solve_conda(specifications: list[str]) -> dict[str, tuple[str, str]]:
    """The version and build of every package."""
    command = ["conda", "create", "--dry-run", "--json", "--name", "moodcourse-pins", "--override-channels"]
    # A pin that assumed this machine's C library would not install on an older cluster.
    platform = os.environ | {"CONDA_SUBDIR": "linux-64", "CONDA_OVERRIDE_GLIBC": "2.28", "CONDA_OVERRIDE_CUDA": ""}
    done = subprocess.run([*command, "--channel", "conda-forge", *specifications], env=platform, stdout=subprocess.PIPE)
    answer = json.loads(done.stdout)
    if done.returncode:
        raise SystemExit(f"{answer['message']}\nTo let the present pins move, run `make pins ARGS=--upgrade`.")
    return {each["name"]: (each["version"], each["build_string"]) for each in answer["actions"]["LINK"]}


def compile_requirements(versions: dict[str, str], upgrade: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        constraints = Path(folder, "constraints.txt")
        constraints.write_text("".join(f"{name}=={version}\n" for name, version in versions.items()))
        command = ["uv", "pip", "compile", str(PYPROJECT), "--extra", "dev", "--constraint", str(constraints)]
        command += ["--universal", "--python-version", PYTHON, "--no-header", "--no-annotate", "--quiet"]
        subprocess.run([*command, "--output-file", str(REQUIREMENTS), *["--upgrade"] * upgrade], check=True)


def refresh(upgrade: bool) -> None:
    bounds = dependencies()
    conda_names = {name: CONDA_NAMES.get(name, name) for name in bounds}
    direct = ["python", *conda_names.values()]
    present = [] if upgrade else yaml.safe_load(ENVIRONMENT.read_text())["dependencies"]
    kept = [pinned for pinned in present if pinned.split("=")[0] in direct]
    solved = solve_conda([f"python={PYTHON}", *(conda_names[name] + bound for name, bound in bounds.items()), *kept])

    compile_requirements({name: solved[conda_names[name]][0] for name in bounds.keys() - NOT_HELD}, upgrade)
    listed = "".join(f"  - {name}={solved[name][0]}\n" for name in direct)
    ENVIRONMENT.write_text(f"# Written by `make pins`.\nchannels:\n  - conda-forge\ndependencies:\n{listed}")
    PIN.write_text("".join(f"conda-forge::{name}={'='.join(solved[name])}\n" for name in sorted(solved)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions; by default they are kept")
    refresh(parser.parse_args().upgrade)
