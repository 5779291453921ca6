"""From files to harmonised data, each in a process of its own so that its peak memory can be told."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.processes import fresh, peak_gigabytes
from benchmarks.rows import Reading, tenfold
from benchmarks.timing import once
from moodcourse.data.readers.harmonise import harmonise

WEEKS = np.array([0, 1, 2, 4, 8])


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


def read_and_save(config: dict[str, Any], folder: Path) -> tuple[float, float]:
    """CPU seconds and peak gigabytes."""
    (results := folder / "results").mkdir()
    return once(lambda: harmonise("trial", config)[0].save(results))[0], peak_gigabytes()


def cost(suffix: str, patients: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        return fresh(read_and_save, write_trial(Path(folder), suffix, patients), Path(folder))


def measure() -> Iterator[Reading]:
    for suffix, patients in (("csv", 200), ("xlsx", 10_000), ("parquet", 100_000)):
        seconds, gigabytes = cost(suffix, patients)
        yield Reading(f"Harmonise .{suffix}", f"{patients:,} patients", seconds, notes=f"{gigabytes:.2f} GB")
    yield from tenfold("Harmonise .csv", "100,000 to 1,000,000 patients", cost("csv", 10**5), cost("csv", 10**6))
