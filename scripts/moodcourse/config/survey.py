"""The config of a survey: a data set with one row per respondent and no visits."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, model_validator

from moodcourse.cells import name_key
from moodcourse.config.expressions import names_in, parse
from moodcourse.config.files import FileConfig
from moodcourse.config.section import Section, Text


def _readable(text: str) -> str:
    parse(text)
    return text


Expression = Annotated[Text, AfterValidator(_readable)]


def is_survey(given: Any) -> bool:
    return isinstance(given, dict) and "visits" not in given and bool({"subjects", "survey"} & set(given))


class DesignConfig(Section):
    weight: Text | None = None
    """Column of sampling weights, from the file or derived. Default: equal weights."""
    strata: Text | None = None
    """Column of strata. Default: one stratum."""
    psu: Text | None = None
    """Column of primary sampling units, numbered within strata or across them. Default: each respondent."""


class SurveyConfig(Section):
    subjects: FileConfig
    """The file, with one row per respondent. Keep the whole survey in it, and pick people with `domain`."""
    subject: Text | None = None
    """Column of respondent IDs. Default: respondents are numbered by row."""
    trial: Text | None = None
    """Column of survey names, when the file pools separate surveys that reuse IDs or stratum numbers."""
    survey: DesignConfig = DesignConfig()
    """The sampling design. Without one, the data are analysed unweighted."""
    derive: dict[Text, Expression] = {}
    """New columns, each an [expression](surveys.md#expressions), like `{suicidality: "DPQ090 >= 1"}`."""
    domain: Expression | None = None
    """Who is analysed, like `"phq >= 10"`. Standard errors still use every stratum and PSU. Default: everyone."""
    simulated: bool = False
    """Set for made-up data: every figure, table and report section then says so."""

    @property
    def has_trials(self) -> bool:
        return bool(self.trial or self.subjects.trials)

    @property
    def files(self) -> dict[str, FileConfig]:
        return {"subjects": self.subjects}

    @property
    def derivation_order(self) -> list[str]:
        """Each derived column after those it uses. In its own expression, a name means the file's column."""
        spelling = {name_key(name): name for name in self.derive}
        uses = {
            name: sorted({spelling.get(name_key(used), name) for used in names_in(parse(text))} - {name})
            for name, text in sorted(self.derive.items())
        }
        return list(TopologicalSorter(uses).static_order())

    @model_validator(mode="before")
    @classmethod
    def _not_a_trial(cls, given: Any) -> Any:
        if isinstance(given, dict) and "scale" in given:
            raise ValueError("without visits this is a survey, which has no scale. Add visits, or remove scale.")
        return given

    @model_validator(mode="after")
    def _derivable(self) -> Self:
        if len(set(map(name_key, self.derive))) < len(self.derive):
            raise ValueError("derive: two names differ only in letter case, spaces or '_'. Rename one.")
        try:
            _ = self.derivation_order
        except CycleError as cycle:
            raise ValueError(
                f"derive: these columns are defined by each other: {', '.join(cycle.args[1][1:])}."
            ) from None
        return self
