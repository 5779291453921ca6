"""The form of a mixture, apart from its number of classes: mean curves, random effects and residuals."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from moodcourse.arrays import Floats, Integers
from moodcourse.data.courses import Courses
from moodcourse.data.schedule import on_schedule
from moodcourse.trajectory.basis import Basis, BasisSpec, Unidentified
from moodcourse.trajectory.design import Design


@dataclass(frozen=True)
class Structure:
    basis: Basis | None
    """None gives latent classes: a free mean at each scheduled visit, and no random effects."""
    covariance: str
    """Of the random effects: shared, or class."""
    residual: str
    """constant; baseline, with its own variance at week 0; or visit, with one at each scheduled week."""
    schedule: tuple[float, ...] = ()
    window: float = 1.0

    @classmethod
    def learn(
        cls,
        courses: Courses,
        basis: BasisSpec | None,
        covariance: str = "shared",
        residual: str = "constant",
        schedule: Sequence[float] = (),
        window: float = 1.0,
    ) -> "Structure":
        if basis is not None and residual != "visit":
            return cls(Basis.learn(basis, courses), covariance, residual)
        attended = tuple(np.unique(on_schedule(courses, schedule, window).weeks).tolist()) if schedule else ()
        if len(attended) < 2:
            raise Unidentified("it needs common visit times; set the data set's schedule")
        return cls(None if basis is None else Basis.learn(basis, courses), covariance, residual, attended, window)

    @property
    def period(self) -> tuple[float, float]:
        return (self.basis.first_week, self.basis.period_end) if self.basis else (self.schedule[0], self.schedule[-1])

    def grid(self) -> Floats:
        """Times for drawing a mean curve."""
        return self.basis.grid() if self.basis else np.array(self.schedule)

    def usable(self, courses: Courses) -> Courses:
        """Every patient, with the visits that the model can speak for."""
        if self.basis is None:
            return on_schedule(courses, self.schedule, self.window)
        return courses.between(self.basis.first_week, self.basis.last_week)

    def fixed(self, weeks: Floats) -> Floats:
        if self.basis:
            return self.basis(weeks)
        return np.column_stack([np.interp(weeks, self.schedule, visit) for visit in np.eye(len(self.schedule))])

    def random(self, weeks: Floats) -> Floats:
        return self.basis(weeks) if self.basis else np.zeros((len(weeks), 0))

    def residual_group(self, weeks: Floats) -> Integers:
        edges: Any = {"constant": [], "baseline": [1e-9], "visit": np.convolve(self.schedule or [0], [0.5, 0.5])[1:-1]}
        return np.searchsorted(edges[self.residual], weeks, side="right").astype(np.int64)

    @property
    def residual_names(self) -> list[str]:
        by_visit = [f"week {week:g}" for week in self.schedule]
        return {"constant": ["all visits"], "baseline": ["baseline", "later visits"], "visit": by_visit}[self.residual]

    def design(self, courses: Courses, membership: Floats | None = None) -> Design:
        return Design.build(courses, self.fixed, self.random, residual_group=self.residual_group, membership=membership)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Structure":
        basis = stored["basis"] and Basis.from_json(stored["basis"])
        return cls(basis, stored["covariance"], stored["residual"], tuple(stored["schedule"]), stored["window"])
