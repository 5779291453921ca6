"""CPU time in this process, and the inputs that come as files."""

import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pandas as pd

Result = TypeVar("Result")

# Work that has taken this many seconds in all is not repeated further.
ENOUGH = 1.0


def once(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def timed(work: Callable[[], Result], repeats: int = 25) -> tuple[float, Result]:
    """The median CPU time, after one run that compiles and imports."""
    result, seconds = work(), list[float]()
    while len(seconds) < repeats and sum(seconds) < ENOUGH:
        seconds.append(once(work)[0])
    return statistics.median(seconds), result


def given_file(name: str) -> Path | None:
    """A file of the folder that MOODCOURSE_DATA names, if there is one."""
    folder = os.environ.get("MOODCOURSE_DATA")
    return Path(folder).resolve() / name if folder else None


def given_input(name: str) -> pd.DataFrame | None:
    file = given_file(f"benchmark/{name}")
    return pd.read_csv(file) if file else None
