"""From files to harmonised data, each in a process of its own so that its peak memory can be told."""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import Row
from moodcourse.data.harmonise import harmonise

WEEKS = np.array([0, 1, 2, 4, 8])
# The file's format, and its patients.
CASES = [("csv", 200), ("xlsx", 10_000), ("csv", 100_000), ("csv", 1_000_000), ("parquet", 1_000_000)]


def write_trial(folder: Path, suffix: str, patients: int) -> dict[str, Any]:
    """Shuffled rows with text IDs, each patient on their own days, and a file of patients beside them."""
    random = np.random.default_rng(patients)
    ids = np.array([f"{number % 90:02d}-{number}" for number in range(patients)], dtype=object)
    days = 1 + np.tile(WEEKS * 7, patients) + random.integers(0, 3, 5 * patients) * np.tile(WEEKS > 0, patients)
    tables = {
        "visits": pd.DataFrame({"ID": np.repeat(ids, 5), "ADY": days, "HAMD": random.integers(0, 40, 5 * patients)}),
        "subjects": pd.DataFrame(
            {"ID": ids, "ARM": random.choice(["Drug", "Placebo"], patients), "AGE": random.integers(18, 80, patients)}
        ),
    }
    for role, table in tables.items():
        write = getattr(table.sample(frac=1, random_state=1), f"to_{suffix.replace('xlsx', 'excel')}")
        write(folder / f"{role}.{suffix}", index=False)
    visits = {"path": str(folder / f"visits.{suffix}"), "time": "ADY", "score": "HAMD"}
    keys = {"scale": "hamd17", "subject": "ID", "arm": "ARM", "covariates": ["AGE"]}
    return keys | {"visits": visits, "subjects": {"path": str(folder / f"subjects.{suffix}")}}


def read_and_save(config: dict[str, Any], folder: Path) -> tuple[float, int, float]:
    """CPU seconds, visits kept and peak gigabytes."""
    (results := folder / "results").mkdir()
    started = time.process_time()
    dataset, _ = harmonise("trial", config)
    dataset.save(results)
    return time.process_time() - started, len(dataset.visits), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure() -> Iterator[Row]:
    for suffix, patients in CASES:
        with (
            TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
        ):
            config = fresh.submit(write_trial, Path(folder), suffix, patients).result()
            seconds, visits, gigabytes = fresh.submit(read_and_save, config, Path(folder)).result()
        found = f"{visits:,} of {5 * patients:,} rows kept; peak memory {gigabytes:.2f} GB"
        yield Row("Harmonise", f"{patients:,} patients, .{suffix}", seconds, "no peer", None, found)
