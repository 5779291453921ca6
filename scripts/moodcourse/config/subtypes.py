"""The config of a subtypes analysis."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from moodcourse.config import expressions
from moodcourse.config.analysis import MAX_RESAMPLES, AnalysisConfig
from moodcourse.config.section import Name, Section, Several, Text
from moodcourse.config.survey import Expression
from moodcourse.errors import suggestion

MAX_CONDITIONS = 6


def conditions_of(interaction: str) -> list[tuple[str, str, float]]:
    """The variable, relation and value of each part of 'onset_age < 19 and panic and not insomnia'."""

    def parts(node: expressions.Node) -> list[tuple[str, str, float]]:
        match node:
            case expressions.Operation("and", operands):
                return [part for operand in operands for part in parts(operand)]
            case expressions.Name(name):
                return [(name, "==", 1.0)]
            case expressions.Operation("not", (expressions.Name(name),)):
                return [(name, "==", 0.0)]
            case expressions.Operation("<" | "<=" | ">" | ">=" as relation, (expressions.Name(name), float(value))):
                return [(name, relation, value)]
        raise ValueError(f"write '{interaction}' in the form 'onset_age < 19 and panic and not insomnia'.")

    found = parts(expressions.parse(interaction))
    if not 2 <= len(found) <= MAX_CONDITIONS:
        raise ValueError(f"'{interaction}' must join 2 to {MAX_CONDITIONS} conditions with 'and'.")
    return found


def _joined(given: object) -> object:
    return " and ".join(map(str, given)) if isinstance(given, list) else given


class OutcomeConfig(Section):
    count: Expression | None = None
    """For a rate: the column of counts. Give one of `count`, `time` and `binary`. Each may be an expression."""
    exposure: Expression | None = None
    """The time over which `count` was counted. Default: 1 for everyone."""
    time: Expression | None = None
    """For a time to event: the column of times to the event or to censoring, in any unit. Needs `event`."""
    event: Expression | None = None
    """Column that is 1 (or yes) if `time` ended in the event, and 0 (or no) otherwise."""
    binary: Expression | None = None
    """For a yes/no outcome: the column that is 1 (or yes) for the adverse outcome, and 0 (or no) otherwise."""
    among: Expression | None = None
    """Who is eligible for this outcome, like `"years >= 15"`. Default: the whole domain."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.count, self.time, self.binary))) != 1:
            raise ValueError("give exactly one of count, time and binary.")
        if bool(self.time) != bool(self.event):
            raise ValueError("time and event go together. For a yes/no outcome without times, use binary.")
        if self.exposure and not self.count:
            raise ValueError("exposure goes with count.")
        return self


class TreesConfig(Section):
    number: int = Field(100, ge=1, le=10_000)
    """Trees for each outcome."""
    subsample: float = Field(0.5, ge=0.1, le=0.9)
    """Share of the respondents that a tree is grown on. It is pruned on the rest."""
    cp: float = Field(0.01, ge=0, le=1)
    """Share of the root's deviance that each split must remove, on average over its branch."""
    min_split: int = Field(20, ge=2)
    """Fewest respondents in a node that is split. A leaf holds at least a third as many."""
    depth: int = Field(4, ge=1, le=MAX_CONDITIONS)
    """Most splits from root to leaf, and so most conditions in an interaction."""


class SubtypesConfig(AnalysisConfig):
    for_surveys: ClassVar[bool] = True

    method: Literal["subtypes"]
    """The method."""
    validate_on: Several[Name] = []
    """Other surveys that the frozen model is applied to. They must have or derive the same predictors."""
    predictors: Several[Text] = Field([], max_length=500)
    """Yes/no columns, holding 1 and 0 or the words. Recode any others under the data set's `derive`."""
    cut_points: dict[Text, Annotated[Several[float], AfterValidator(sorted), Field(min_length=1, max_length=50)]] = {}
    """Numeric predictors, each with the values at or below which it counts as yes, like `{onset_age: [12, 19]}`."""
    symptoms: Several[Text] | None = None
    """Those predictors that are symptoms, and add up to the symptom count. Default: there is no count."""
    symptom_counts: Annotated[Several[Annotated[int, Field(ge=1)]], AfterValidator(sorted)] | None = None
    """The lasso gets a term for having at least each of these numbers of symptoms. Default: every number."""
    outcomes: dict[Name, OutcomeConfig] = Field(min_length=1, max_length=20)
    """The outcomes, by name. More must mean worse."""
    trees: TreesConfig = TreesConfig()
    """The tree ensembles that search for interactions."""
    recurrence: float = Field(0.1, gt=0, le=1)
    """A conjunction is tested if at least this share of one outcome's trees, and at least two, have it."""
    interactions: Several[Annotated[Text, BeforeValidator(_joined)]] = []
    """Conjunctions that are tested whatever the trees find, like `["onset_age < 19 and suicidality"]`."""
    folds: int = Field(10, ge=3, le=50)
    """Folds of the cross-validation that sets each lasso's penalty."""
    k: Annotated[Several[Annotated[int, Field(ge=3, le=12)]], AfterValidator(sorted)] = Field(
        [3, 4, 5, 6, 7, 8], min_length=1
    )
    """Numbers of clusters to try, each from 3 to 12."""
    chosen_k: int | None = None
    """The k that is frozen. Default: the one with the highest mean AUC once its middle clusters are merged."""
    starts: int = Field(100, ge=1, le=10_000)
    """Random starts of k-means for each k."""
    top_percent: Annotated[Several[Annotated[float, Field(gt=0, le=50)]], AfterValidator(sorted)] = Field(
        [5.0, 10.0], min_length=1
    )
    """A rate counts as adverse in its top so many percent."""
    crossfit_folds: int = Field(5, ge=2, le=50)
    """Folds over which the whole chain, from trees to clusters, is repeated for out-of-fold results."""
    describe_by: Several[Text] = []
    """Columns by whose values the sample is described, such as country."""
    bootstrap: int = Field(200, ge=0, le=MAX_RESAMPLES)
    """Resamples of PSUs for the lassos' selection frequencies and the stability of the groups. 0 turns them off."""

    @property
    def counted_symptoms(self) -> list[str]:
        return self.symptoms or []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.predictors and not self.cut_points:
            raise ValueError("name at least one column under predictors or cut_points.")
        if self.chosen_k is not None and self.chosen_k not in self.k:
            raise ValueError(f"chosen_k is {self.chosen_k}, which is not in k, {self.k}. Add it there.")
        for name in set(self.predictors) & set(self.cut_points):
            raise ValueError(f"'{name}' is under both predictors and cut_points. Keep one.")
        for name in self.counted_symptoms:
            if name not in self.predictors:
                raise ValueError(f"symptoms: '{name}' is not under predictors. {suggestion(name, self.predictors)}")
        if self.symptom_counts and not self.symptoms:
            raise ValueError("symptom_counts needs symptoms: list there those predictors that are symptoms.")
        if max(self.symptom_counts or [0]) > len(self.counted_symptoms):
            raise ValueError(f"symptom_counts: there are only {len(self.counted_symptoms)} symptoms.")
        for name, relation, _ in (part for text in self.interactions for part in conditions_of(text)):
            key, known = ("predictors", self.predictors) if relation == "==" else ("cut_points", list(self.cut_points))
            if name not in known:
                raise ValueError(f"interactions: '{name}' is not under {key}. {suggestion(name, known)}")
        return self
