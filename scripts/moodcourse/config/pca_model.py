"""The config of a PCA population model."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from moodcourse.config.analysis import MAX_RESAMPLES, AnalysisConfig
from moodcourse.config.outline import Outline
from moodcourse.config.section import Several

CurveName = Literal["weibull", "inverse_bateman", "weibull_linear"]


class PcaModelConfig(AnalysisConfig):
    method: Literal["pca_model"]
    """The method."""
    by_arm: bool = True
    """Give each arm its own mean at every visit, if the data set has arms."""
    max_components: int = Field(8, ge=1)
    """The most components tried. There are always fewer than visits."""
    selection: Literal["cv", "cp"] = "cv"
    """`cv` takes the fewest components within one standard error of the least cross-validated error;
    `cp` takes the least Mallows' Cp."""
    components: int | None = Field(None, ge=1)
    """Fixes the number of components, whatever `selection` would choose."""
    folds: int = Field(10, ge=2, le=100)
    """Folds of patients in cross-validation."""
    curves: Several[CurveName] = ["weibull", "inverse_bateman", "weibull_linear"]
    """The parametric mixed models to compare with. `[]` turns them off."""
    predictive_draws: int = Field(500, ge=40, le=MAX_RESAMPLES)
    """Trials drawn from the model for the visual predictive check."""
    bootstrap: int = Field(200, ge=0, le=MAX_RESAMPLES)
    """Resamples of patients for the stability of the components. 0 turns it off."""
    study_replicates: int = Field(0, ge=0, le=MAX_RESAMPLES)
    """Replicates of the paper's simulation study, which uses none of your data. 0 turns it off."""
    study_patients: int = Field(200, ge=50, le=100_000)
    """Patients in each trial of the simulation study."""

    def check_against(self, datasets: Mapping[str, Outline]) -> None:
        super().check_against(datasets)
        if self.components is not None and self.components > self.max_components:
            raise ValueError(
                f"components: {self.components} is above max_components, {self.max_components}. Raise that."
            )
        for name in self.validate_on:
            if self.by_arm and datasets[self.dataset].has_arms and not datasets[name].has_arms:
                raise ValueError(
                    f"validate_on: the model has a mean for each arm, but '{name}' has no arms. "
                    "Give it the key arm, or set by_arm: false."
                )
