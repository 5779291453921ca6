"""A harmonised survey, in memory and on disk."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from moodcourse.data.dataset import folder_of
from moodcourse.data.frames import read_frame
from moodcourse.data.variables import Variables

# The dot keeps these apart from a file's own columns, which may well include a body weight.
WEIGHT, STRATUM, PSU, IN_DOMAIN = "design.weight", "design.stratum", "design.psu", "design.in_domain"
OWN_COLUMNS = ["trial", "subject", WEIGHT, STRATUM, PSU, IN_DOMAIN]


@dataclass(frozen=True)
class SurveyDescription:
    name: str
    simulated: bool = False
    design: dict[str, str] = field(default_factory=dict)
    """The file's columns of weights, strata and PSUs, as far as it has them."""
    domain: str | None = None
    derive: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    pooled: bool = False
    """Whether the file names several surveys, in `trial`."""


@dataclass(frozen=True, eq=False)
class Survey:
    description: SurveyDescription
    subjects: pd.DataFrame
    """OWN_COLUMNS, then the file's and the derived ones; sorted by trial and ID in natural order.
    Those outside the domain stay, for the design. Strata and PSUs are numbered from 0 across the survey."""

    @cached_property
    def variables(self) -> Variables:
        table = self.subjects.drop(columns=OWN_COLUMNS[1:] if self.description.pooled else OWN_COLUMNS)
        return Variables(self.description.name, table, self.description.faults)

    def save(self, folder: str | Path) -> None:
        self.subjects.to_parquet(Path(folder) / "subjects.parquet", index=False)
        (Path(folder) / "survey.json").write_text(json.dumps(vars(self.description), indent=2))

    @classmethod
    def load(cls, path: str | Path) -> "Survey":
        """Read a survey, given its folder or any file in it."""
        folder = folder_of(path)
        description = SurveyDescription(**json.loads((folder / "survey.json").read_text()))
        return cls(description, read_frame(folder / "subjects.parquet"))

    @classmethod
    def load_all(cls, files: Iterable[str]) -> list["Survey"]:
        return [cls.load(file) for file in files if Path(file).name == "survey.json"]
