"""As much of a data set as an analysis's settings are checked against, whether it is a config's or in memory."""

from dataclasses import dataclass

from moodcourse.config.scales import Scale


@dataclass(frozen=True)
class Outline:
    rating_scale: Scale
    covariates: list[str]
    has_arms: bool
    has_relapse: bool
