"""The config of the validation study."""

from pydantic import Field

from moodcourse.config.analysis import MAX_RESAMPLES
from moodcourse.config.section import Section


class ValidationStudyConfig(Section):
    datasets: int = Field(200, ge=1, le=MAX_RESAMPLES)
    """Simulated data sets for each scenario."""
