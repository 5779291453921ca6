"""The config of a data set that is read from files."""

import re
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from moodcourse.config.files import FileConfig, RelapseConfig, VisitsConfig
from moodcourse.config.outline import Outline
from moodcourse.config.scales import CUSTOM, ITEM_MAXIMA, SCALES, Scale
from moodcourse.config.section import Section, Several, Text
from moodcourse.errors import suggestion

RESERVED_COLUMNS = ("trial", "subject", "arm")


class ScaleConfig(Section):
    min: float
    """Lowest possible score."""
    max: float
    """Highest possible score. Higher must mean worse."""
    remission: float | None = None
    """Highest score that counts as remission."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min >= self.max:
            raise ValueError("min must be below max.")
        if self.remission is not None and not self.min <= self.remission < self.max:
            raise ValueError("remission must lie between min and max.")
        return self


class DatasetConfig(Section):
    scale: Annotated[
        Annotated[str, Tag("<named>")] | Annotated[ScaleConfig, Tag("<custom>")],
        Discriminator(lambda value: "<custom>" if isinstance(value, dict | ScaleConfig) else "<named>"),
    ]
    """`hamd17`, `madrs`, `phq9`, `qids16`, `bdi2`, or your own, like `{min: 1, max: 7, remission: 2}`."""
    subject: Text | None = None
    """Column of patient IDs. Leave out for a wide file without IDs: patients are numbered by row."""
    arm: Text | None = None
    """Column of treatment arms. It and the covariates come from `subjects` if given, else from `visits`."""
    control: Text | None = None
    """The control arm."""
    trial: Text | None = None
    """Column of trial names, when the files pool several trials."""
    covariates: Several[Text] = []
    """Columns of baseline characteristics."""
    categorical: Several[Text] = []
    """Those covariates whose numbers are codes for categories, such as site."""
    age_in_months: Text | None = None
    """A covariate that holds age in months. It becomes years, at the patient's youngest. Default: `interview_age`."""
    schedule: Several[Annotated[float, Field(ge=0)]] = []
    """Nominal weeks, for results that are given by visit. Week 0 is always one. Default: the common times, or
    windows around the typical ones."""
    window: float = Field(1, ge=0)
    """A visit goes to the nearest scheduled week within this many weeks."""
    simulated: bool = False
    """Set for made-up data: every figure, table and report section then says so."""
    visits: VisitsConfig
    """The file of scores."""
    subjects: FileConfig | None = None
    """A file with one row per patient."""
    relapse: RelapseConfig | None = None
    """A file with one row per patient randomised into a discontinuation phase."""

    @property
    def rating_scale(self) -> Scale:
        if isinstance(self.scale, str):
            return SCALES[self.scale]
        return Scale(CUSTOM, self.scale.min, self.scale.max, self.scale.remission)

    @property
    def outline(self) -> Outline:
        return Outline(self.rating_scale, self.covariates, bool(self.arm), bool(self.relapse))

    @property
    def item_maxima(self) -> tuple[float, ...]:
        """The highest score of each item once it starts at 0."""
        items, given, scale = self.visits.items, self.visits.item_max, self.rating_scale
        standard = ITEM_MAXIMA.get(scale.name, ())
        if items and standard and len(items) != len(standard):
            raise ValueError(f"{scale.name} has {len(standard)} items, but visits.items lists {len(items)}.")
        codes = given if isinstance(given, dict) else dict.fromkeys(items, given)
        if not standard and len(codes) < len(items):
            raise ValueError("give the highest code of every item of your own scale, with the key visits.item_max.")
        if any(code <= self.visits.items_from for code in codes.values()):
            raise ValueError("visits.item_max must be above items_from.")
        return tuple(
            codes[name] - self.visits.items_from if name in codes else standard[at] for at, name in enumerate(items)
        )

    @property
    def has_trials(self) -> bool:
        """In a column, or as files that are pooled."""
        return bool(self.trial) or any(file.trials for file in self.files.values())

    @property
    def files(self) -> dict[str, FileConfig]:
        named = {"visits": self.visits, "subjects": self.subjects, "relapse": self.relapse}
        return {role: file for role, file in named.items() if file is not None}

    @field_validator("scale")
    @classmethod
    def _known_scale(cls, scale: Any) -> Any:
        if not isinstance(scale, str):
            return scale
        name = re.sub(r"[-_ ]", "", scale.casefold()).replace("bdiii", "bdi2")
        if name not in SCALES:
            raise ValueError(f"unknown scale '{scale}'. {suggestion(name, SCALES)}")
        return name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.subject and (not self.visits.wide or len(self.files) > 1):
            raise ValueError("name the column of patient IDs with the key subject.")
        if self.control and not self.arm:
            raise ValueError("control needs the column of arms. Name it with the key arm.")
        for name in self.categorical:
            if name not in self.covariates:
                raise ValueError(f"'{name}' is under categorical, so list it under covariates too.")
        for name in self.covariates:
            if name in RESERVED_COLUMNS:
                raise ValueError(f"'{name}' cannot be a covariate. Give that column to the key {name}.")
        if self.age_in_months and self.age_in_months not in self.covariates:
            raise ValueError(f"'{self.age_in_months}' is age_in_months, so list it under covariates too.")
        _ = self.item_maxima
        return self
