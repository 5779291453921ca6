"""The format and size of every figure."""

from typing import Any, Literal

from pydantic import Field, field_validator

from moodcourse.config.section import Section, Several
from moodcourse.errors import suggestion

COLUMN_WIDTHS_MM = {"single": 89, "one_and_a_half": 140, "double": 183}


class FiguresConfig(Section):
    formats: Several[Literal["pdf", "png", "svg", "tiff"]] = ["pdf", "png"]
    """Any of `pdf`, `svg`, `png` and `tiff`. The PNG is always written, since the report is made from it."""
    width: float = Field(COLUMN_WIDTHS_MM["double"], ge=80, le=300)
    """In millimetres, or a journal's column width: `single` (89), `one_and_a_half` (140) or `double` (183).
    Text keeps its size, and panels move to new rows."""
    dpi: int = Field(300, ge=72, le=1200)
    """Dots per inch of PNG and TIFF files."""

    @property
    def suffixes(self) -> list[str]:
        """The PNG comes first."""
        return [f".{name}" for name in dict.fromkeys(["png", *self.formats])]

    @field_validator("width", mode="before")
    @classmethod
    def _named_widths(cls, given: Any) -> Any:
        if not isinstance(given, str) or given.replace(".", "", 1).isdigit():
            return given
        if given not in COLUMN_WIDTHS_MM:
            raise ValueError(f"'{given}' is no number of millimetres. {suggestion(given, COLUMN_WIDTHS_MM)}")
        return COLUMN_WIDTHS_MM[given]
