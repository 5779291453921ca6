"""CPU time on one thread, for us and for peers in R."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

Result = TypeVar("Result")


@dataclass(frozen=True)
class Row:
    work: str
    data: str
    seconds: float
    peer: str
    peer_seconds: float | None
    agreement: str

    def __str__(self) -> str:
        peer, ratio = f"{self.peer}: not measured", ""
        if self.peer_seconds is not None:
            peer, ratio = (f"{self.peer} {self.peer_seconds:.3g} s", f"{self.peer_seconds / self.seconds:,.1f}×")
        return f"| {self.work} | {self.data} | {self.seconds * 1000:,.1f} ms | {peer} | {ratio} | {self.agreement} |"


def timed(work: Callable[[], Result], repeats: int = 7) -> tuple[float, Result]:
    """The median CPU time, after one run that compiles and imports."""
    result, seconds = work(), []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return statistics.median(seconds), result


def given_input(name: str) -> pd.DataFrame | None:
    """A file of the folder that MOODCOURSE_DATA names, if there is one."""
    folder = os.environ.get("MOODCOURSE_DATA")
    return pd.read_csv(Path(folder) / "benchmark" / name) if folder else None


def run_r(script: Path, data: pd.DataFrame, *arguments: str) -> Any:
    """The JSON that an R script prints for this table, or None where R or the script's packages are absent."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(file := Path(folder) / "input.csv", index=False)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(["Rscript", script, file, *arguments], capture_output=True, text=True, env=one_thread)
    if "there is no package called" in done.stderr:
        return None
    if done.returncode:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)
