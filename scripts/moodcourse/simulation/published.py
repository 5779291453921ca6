"""The summary figures that the papers print for the studies that the built-in cohorts resemble."""

from pathlib import Path
from typing import Any

from moodcourse.storage import read_json


def published_figures(method: str, cohort: str | None) -> dict[str, Any]:
    """Empty unless the cohort resembles a study of this method's own paper."""
    figures = read_json(Path(__file__).with_name("published.json")).get(cohort, {})
    return figures if figures.get("method") == method else {}
