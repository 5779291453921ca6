"""Keys that every method takes."""

from collections.abc import Collection, Mapping
from typing import ClassVar, get_args

from moodcourse.config.outline import Outline
from moodcourse.config.section import Name, Section, Several
from moodcourse.errors import suggestion

METHODS = ("principal_points", "growth_mixture", "subtypes", "pca_model", "early_improvement", "treatment_effect")
MAX_RESAMPLES = 100_000


class AnalysisConfig(Section):
    for_surveys: ClassVar[bool] = False

    dataset: Name
    """The data set that the model is fitted to."""
    validate_on: Several[Name] = []
    """Other data sets that the frozen model is applied to. They must use the same scale."""

    @classmethod
    def method_name(cls) -> str:
        return get_args(cls.model_fields["method"].annotation)[0]

    @property
    def all_datasets(self) -> list[str]:
        return [self.dataset, *self.validate_on]

    def check_names(self, trials: Collection[str], surveys: Collection[str]) -> None:
        """Raise ValueError, starting with the key at fault, unless each data set exists and is of the right kind."""
        for name in self.all_datasets:
            key = "dataset" if name == self.dataset else "validate_on"
            if name not in (*trials, *surveys):
                raise ValueError(f"{key}: there is no data set '{name}'. {suggestion(name, [*trials, *surveys])}")
            if self.for_surveys and name in trials:
                raise ValueError(f"{key}: '{name}' has visits, but this method needs a survey: subjects and no visits.")
            if not self.for_surveys and name in surveys:
                raise ValueError(f"{key}: '{name}' is a survey, but this method needs a data set with visits.")
        if self.dataset in self.validate_on:
            raise ValueError(f"validate_on: '{self.dataset}' is the training data set. Remove it.")

    def check_against(self, datasets: Mapping[str, Outline]) -> None:
        """Raise ValueError, starting with the key at fault, if the data sets do not suit this analysis."""
        trained = datasets[self.dataset].rating_scale
        for name in self.validate_on:
            if not trained.is_comparable_with(other := datasets[name].rating_scale):
                raise ValueError(f"validate_on: '{name}' is rated on {other}, but the model on {trained}.")
