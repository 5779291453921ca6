"""Keys that every method takes."""

from collections.abc import Mapping

from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.section import Name, Section, Several
from moodcourse.errors import suggestion

MAX_RESAMPLES = 100_000


class AnalysisConfig(Section):
    dataset: Name
    """The data set that the model is fitted to."""
    validate_on: Several[Name] = []
    """Other data sets that the frozen model is applied to. They must use the same scale."""

    @property
    def all_datasets(self) -> list[str]:
        return [self.dataset, *self.validate_on]

    def check_against(self, datasets: Mapping[str, DatasetConfig]) -> None:
        """Raise ValueError, starting with the key at fault, if the data sets do not suit this analysis."""
        for name in self.all_datasets:
            if name not in datasets:
                key = "dataset" if name == self.dataset else "validate_on"
                raise ValueError(f"{key}: there is no data set '{name}'. {suggestion(name, datasets)}")
        if self.dataset in self.validate_on:
            raise ValueError(f"validate_on: '{self.dataset}' is the training data set. Remove it.")
        trained = datasets[self.dataset].rating_scale
        for name in self.validate_on:
            if not trained.is_comparable_with(other := datasets[name].rating_scale):
                raise ValueError(f"validate_on: '{name}' is rated on {other}, but the model on {trained}.")
