"""Data sets for tests, and R's stored answers."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import yaml

from moodcourse.config.scales import SCALES
from moodcourse.data.courses import Courses
from moodcourse.data.dataset import Dataset, Description

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "tests/reference"


def fixture_table(name):
    return pd.read_csv(REFERENCE / f"{name}.csv")


def r_answers(name):
    return json.loads((REFERENCE / f"{name}.json").read_text())


def courses_of(visits):
    return Courses.from_rows(visits["subject"], visits["week"], visits["score"])


def dataset_of(visits, subjects=None, relapse=None, name="test", scale="hamd17"):
    """A Dataset from frames that are already in the harmonised layout, with or without a trial column."""

    def keyed(frame):
        return frame.assign(trial=frame.get("trial", "study")).astype({"subject": str}).reset_index(drop=True)

    subjects = visits[["subject"]].drop_duplicates() if subjects is None else subjects
    relapse = None if relapse is None else keyed(relapse)
    return Dataset(Description(name, SCALES[scale]), keyed(visits), keyed(subjects), relapse)


def example_config(name, real_data):
    """An example config with its paths pointed at the real data."""
    text = (ROOT / f"config/examples/{name}.yaml").read_text()
    return yaml.safe_load(text.replace("path: data/", f"path: {real_data}/"))


def carried_to_the_end(dataset):
    """With each patient's last score repeated at every visit after they left."""
    wide = dataset.visits.pivot(index=["trial", "subject"], columns="week", values="score")
    filled = wide.where(wide.bfill(axis="columns").notna(), wide.ffill(axis="columns"))
    return replace(dataset, visits=filled.stack().rename("score").reset_index())
