"""Built-in cohorts. Each is written to files and goes through the same reader as a user's."""

from typing import Any

from pydantic import Field, field_validator

from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.layouts import antidepressant_trials, community_survey, escitalopram, fluoxetine, phase_two
from moodcourse.config.section import Section
from moodcourse.config.survey import SurveyConfig, is_survey
from moodcourse.errors import suggestion

LAYOUTS: dict[str, dict[str, Any]] = {
    **fluoxetine.LAYOUTS,
    **escitalopram.LAYOUTS,
    **community_survey.LAYOUTS,
    **phase_two.LAYOUTS,
    **antidepressant_trials.LAYOUTS,
}


class CohortConfig(Section):
    simulate: str = Field(json_schema_extra={"enum": list(LAYOUTS)})
    """The built-in cohort. It is written to `results/datasets/NAME/simulated/` and read like any files."""
    seed: int = Field(1, ge=0)
    """Seed of the cohort. It is apart from the top-level seed, which leaves the data as they are."""
    patients: int | None = Field(None, ge=20, le=1_000_000)
    """Patients enrolled. Default: as in the paper."""

    def as_files(self, folder: str) -> DatasetConfig | SurveyConfig:
        layout = LAYOUTS[self.simulate]
        files = {
            role: file | {"path": f"{folder}/{file['path']}"}
            for role, file in layout.items()
            if isinstance(file, dict) and "path" in file
        }
        kind = SurveyConfig if is_survey(layout) else DatasetConfig
        return kind.model_validate(layout | files | {"simulated": True})

    @field_validator("simulate")
    @classmethod
    def _known_cohort(cls, name: str) -> str:
        if name not in LAYOUTS:
            raise ValueError(f"there is no built-in cohort '{name}'. {suggestion(name, LAYOUTS)}")
        return name
