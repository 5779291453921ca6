"""The inputs that come as files."""

import os
from pathlib import Path

import pandas as pd


def given_file(name: str) -> Path | None:
    """A file of the folder that MOODCOURSE_DATA names, if there is one."""
    folder = os.environ.get("MOODCOURSE_DATA")
    return file if folder and (file := Path(folder).resolve() / name).is_file() else None


def given_input(name: str) -> pd.DataFrame | None:
    file = given_file(f"benchmark/{name}")
    return pd.read_csv(file) if file else None
