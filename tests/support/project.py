"""Run the workflow in a folder of its own, as a user would."""

import copy
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from moodcourse.reporting.tables import read_table
from support.data import ROOT


@dataclass
class Project:
    folder: Path
    config: dict
    source: Path = ROOT
    python: str = sys.executable

    def call(self, *arguments, config=None, cores=2):
        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.folder / "my config.yaml"
        file.write_text(yaml.safe_dump(config or self.config, sort_keys=False))
        command = [self.python, "-m", "snakemake", *arguments, "--snakefile", self.source / "Snakefile"]
        command += ["--cores", str(cores), "--scheduler", "greedy", "--configfile", file]
        # A copy of the source must win over a checkout that was installed with `pip install -e`.
        environment = os.environ | ({} if self.source == ROOT else {"PYTHONPATH": str(self.source / "scripts")})
        return subprocess.run(
            command, env=environment, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def run(self, *arguments, **options):
        done = self.call(*arguments, **options)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def pending(self, *targets, changes=None):
        """The rules that would run if the config had these changes, given by dotted key."""
        output = self.run(*targets, "--dry-run", config=changed(self.config, changes or {}))
        named_targets = {"all", "data", "models", "tables", "figures", "report"}
        return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE)) - named_targets

    def table(self, analysis, name, folder="tables"):
        return read_table(self.folder / f"results/analyses/{analysis}/{folder}/{name}.csv")

    @property
    def report(self):
        return (self.folder / "results/report.html").read_text("utf-8")


def changed(config, changes):
    config = copy.deepcopy(config)
    for dotted, value in changes.items():
        *parents, key = dotted.split(".")
        section = config
        for parent in parents:
            section = section[parent]
        section[key] = value
    return config


def copy_of_source(folder):
    """A workflow whose code a test may edit. Compiled kernels come along, since times are kept."""
    for part in ("workflow", "scripts", "envs", "config"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "Snakefile", folder)
    return folder
