"""Config sections that describe one input file each."""

import codecs
import re
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from moodcourse.config.section import Section, Several, Text
from moodcourse.errors import suggestion

TimeUnit = Literal["days", "weeks", "months", "years", "study_day"]


class FileConfig(Section):
    path: Text
    """The file: .csv, .tsv, .txt, .sas7bdat or .xpt. Relative to the working directory."""
    where: dict[Text, Several[Text]] = {}
    """Keep only the rows that hold one of these values, like `{PARAMCD: HAMD17}`."""
    missing: dict[Text, Several[Text]] = {}
    """Codes that mean missing, by column, like `{HAMD: [-9, 999]}`."""
    encoding: Text | None = None
    """Text encoding, like `cp1252`. Default: UTF-8, or what a SAS file declares."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            codecs.lookup(encoding)
        except LookupError:
            raise ValueError(f"unknown encoding '{encoding}'. Try cp1252 or utf-16.") from None
        return encoding


class TimedFileConfig(FileConfig):
    time_unit: TimeUnit | None = None
    """Unit of the times. `study_day` has no day 0. Default: `study_day` for a column named ADY or --DY,
    otherwise `weeks`; it must be given where the column's name suggests another unit."""

    def _unit_of(self, column: str | None) -> TimeUnit:
        if self.time_unit is not None:
            return self.time_unit
        if column and re.fullmatch(r"ADY|[A-Z]{2}DY", column, re.IGNORECASE):
            return "study_day"
        if column and re.search(r"day|month|year|^aval$", column, re.IGNORECASE):
            raise ValueError(
                f"the column '{column}' may not be in weeks. Set time_unit to days, study_day, weeks, months or years."
            )
        return "weeks"


class VisitsConfig(TimedFileConfig):
    time: Text | None = None
    """Column of visit times or visit codes. Not for a wide file."""
    time_values: dict[Text, float] = {}
    """Times of the visit codes, like `{4: 1, 5: 2}`. Leave out when the column holds times."""
    score: Text | None = None
    """Column of total scores. Give one of `score`, `change`, `items` and `wide`, or `score` with `items`."""
    change: Text | None = None
    """Column of score minus baseline. Needs `baseline`."""
    wide: dict[Text, float] = {}
    """For a file with one row per patient: the time of each score column, like `{bdi.pre: 0, bdi.2m: 2}`."""
    items: list[Text] = []
    """Columns of the scale's items, in its published order. The score is their total."""
    items_from: int = 0
    """The lowest code of an item: 1 for items coded from 1."""
    item_max: float | dict[Text, float] = {}
    """The highest code of every item, or of some, like `{HAMD16: 3}`. Default: the named scale's own."""
    reversed: Several[Text] = []
    """Those items on which a higher code is better."""
    prorate: int = Field(0, ge=0)
    """A total is scaled up from the answered items if at most this many are missing."""
    baseline: Text | None = None
    """Column of baseline scores, when the baseline is a column and not a row."""
    duplicates: Literal["refuse", "first", "last", "mean"] = "refuse"
    """What to do with different scores for one patient at one time. `first` and `last` go by file order."""

    @property
    def unit(self) -> TimeUnit:
        return self._unit_of(None if self.time_values else self.time)

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        if sum(map(bool, (self.score or self.items, self.change, self.wide))) != 1:
            raise ValueError("give exactly one of score, change and wide, or give items.")
        if self.wide and (self.time or self.time_values):
            raise ValueError("wide already gives the times. Remove time and time_values.")
        if len(set(self.wide.values())) < len(self.wide):
            raise ValueError("two columns under wide have the same time.")
        if not self.wide and not self.time:
            raise ValueError("name the column of visit times with the key time.")
        if self.change and not self.baseline:
            raise ValueError("change needs the column of baseline scores. Name it with the key baseline.")
        _ = self.unit
        return self

    @model_validator(mode="after")
    def _items_are_listed(self) -> Self:
        if len(set(self.items)) < len(self.items):
            raise ValueError("an item is listed twice under items.")
        for name in [*self.reversed, *(self.item_max if isinstance(self.item_max, dict) else ())]:
            if name not in self.items:
                raise ValueError(f"'{name}' is not listed under items. {suggestion(name, self.items)}")
        if not self.items and (self.items_from or self.item_max or self.prorate):
            raise ValueError("items_from, item_max and prorate need the key items.")
        if self.prorate and self.prorate >= len(self.items):
            raise ValueError("prorate is the most items that may be missing, so it must be below their number.")
        return self


class RelapseConfig(TimedFileConfig):
    time: Text
    """Column of times from randomisation into discontinuation to relapse or censoring."""
    event: Text | None = None
    """Column that is 1 (or yes) for a relapse and 0 (or no) otherwise. Give `event` or `censored`."""
    censored: Text | None = None
    """Column that is 0 for a relapse and any positive number otherwise, as ADaM's CNSR."""
    arm: Text | None = None
    """Column of discontinuation arms. Needs `control`. Give `arm` or `switch`."""
    control: Text | None = None
    """The arm that was switched to placebo at randomisation. All others count as staying on drug."""
    switch: Text | None = None
    """Column of planned times of the switch to placebo, in `time_unit`; blank if never."""

    @property
    def unit(self) -> TimeUnit:
        return self._unit_of(self.time)

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        if bool(self.event) == bool(self.censored):
            raise ValueError("give exactly one of event and censored.")
        if bool(self.arm) == bool(self.switch):
            raise ValueError("give exactly one of arm and switch.")
        if bool(self.arm) != bool(self.control):
            raise ValueError("arm and control go together: control names the placebo arm.")
        _ = self.unit
        return self
