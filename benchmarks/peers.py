"""Run peers in R, and find out which peers are installed."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd
import psutil

from benchmarks.processes import ONE_THREAD

# CPU seconds that R may take to start and to read its input. They are not counted against a peer that is stopped.
R_START = 4.0


def run_r(script: Path, data: pd.DataFrame, *arguments: str, patience: float | None = None) -> Any:
    """The JSON that an R script prints for this table, or None where R or the script's packages are absent.

    A peer that has had `patience` CPU seconds is stopped, and the answer is then just {"stopped": patience}.
    """
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as name:
        file, output, errors = (Path(name) / each for each in ("input.csv", "output", "errors"))
        data.to_csv(file, index=False)
        with output.open("w") as out, errors.open("w") as err:
            command = ["Rscript", script, file, *arguments]
            with psutil.Popen(command, stdout=out, stderr=err, env=os.environ | ONE_THREAD) as peer:
                while patience and peer.poll() is None:
                    if sum(peer.cpu_times()[:2]) > patience + R_START:
                        peer.kill()
                        return {"stopped": patience}
                    time.sleep(0.2)
                failed = peer.wait()
        if "there is no package called" in errors.read_text():
            return None
        if failed:
            raise RuntimeError(errors.read_text())
        return json.loads(output.read_text())


def version_of(package: str) -> str:
    """Of a Python or R package. Empty if it is not installed."""
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    if not shutil.which("Rscript"):
        return ""
    command = ["Rscript", "-e", f"cat(format(packageVersion('{package}')))"]
    return subprocess.run(command, capture_output=True, text=True).stdout
