"""The summary figures that the papers print for the studies that the built-in cohorts resemble."""

from pathlib import Path
from typing import Any

from moodcourse.reporting.stored import read_json


def published_figures(cohort: str) -> dict[str, Any]:
    return read_json(Path(__file__).with_name("published.json"))[cohort]
