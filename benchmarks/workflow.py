"""Run the workflow in a scratch folder, as a user would, and read its logs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from benchmarks.analyses import compile_kernels
from benchmarks.processes import ROOT, Usage, fresh, run_module
from benchmarks.rows import Reading, duration
from moodcourse.progress import FIRST_AFTER

DEMONSTRATION = ROOT / "config/config.yaml"
# A job of this many CPU seconds must have said how far it was. Its imports come before its clock starts.
LONG_JOB = round(FIRST_AFTER) + 2


@dataclass
class Project:
    config: Path | dict[str, Any]
    scratch: TemporaryDirectory[str] = field(default_factory=TemporaryDirectory)

    @property
    def folder(self) -> Path:
        return Path(self.scratch.name)

    def run(self, *targets: str, cores: int = 2) -> Usage:
        _compile_once()
        file = self.config if isinstance(self.config, Path) else self.folder / "config.yaml"
        if not file.exists():
            file.write_text(yaml.safe_dump(self.config, sort_keys=False))
        options = ["--snakefile", ROOT / "Snakefile", "--cores", cores, "--configfile", file]
        return run_module("snakemake", [*targets, *options], self.folder)

    def jobs(self) -> Iterator[tuple[str, float, bool]]:
        """Each job's rule and CPU seconds, and whether it showed its progress."""
        for log in (logs := self.folder / "logs").rglob("*.log"):
            if found := re.search(r"after ([\d.]+) s of CPU time", text := log.read_text("utf-8")):
                yield log.relative_to(logs).parts[0].removesuffix(".log"), float(found[1]), "so far)" in text

    def profile(self, usage: Usage) -> str:
        jobs, by_rule = list(self.jobs()), Counter[str]()
        for rule, seconds, _ in jobs:
            by_rule[rule] += round(seconds)
        most = ", ".join(f"`{rule}` {duration(seconds)}" for rule, seconds in by_rule.most_common(3))
        return f"{len(jobs)} jobs, {duration(usage.cpu_seconds)} of CPU time; most in {most}"

    def progress(self, data: str) -> Reading:
        long = [(rule, showed) for rule, seconds, showed in self.jobs() if seconds > LONG_JOB]
        silent = [rule for rule, showed in long if not showed]
        notes = f"of {len(long)} so long" + "".join(f"; `{rule}`" for rule in dict.fromkeys(silent))
        return Reading(f"Jobs of over {LONG_JOB} s that showed no progress", data, len(silent), "jobs", 0, notes=notes)


@cache
def demonstration_on_two_cores() -> tuple[Project, Usage]:
    """Suites that are run together share this run."""
    project = Project(DEMONSTRATION)
    return project, project.run()


@cache
def _compile_once() -> None:
    fresh(compile_kernels)
