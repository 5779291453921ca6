"""The patients that a mixture is fitted to or applied to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.membership import Membership
from moodcourse.arrays import Floats, Integers
from moodcourse.data.courses import Courses
from moodcourse.data.dataset import Dataset, Description
from moodcourse.data.schedule import on_schedule
from moodcourse.data.visit_times import common_schedule
from moodcourse.errors import Refusal


@dataclass(frozen=True, eq=False)
class Sample:
    about: Description
    subjects: pd.DataFrame
    """Indexed by the data set's rows."""
    courses: Courses
    membership: Membership
    columns: Floats
    """The membership design."""

    @classmethod
    def learn(cls, dataset: Dataset, names: Sequence[str] | None, min_visits: int, arm: str | None = None) -> "Sample":
        """Those with enough visits and every covariate of the membership model, in one arm or in all."""
        about, subjects = dataset.description, dataset.subjects
        names = [name for name in ["arm"] if name in subjects] if names is None else names
        wanted = (dataset.courses.visit_counts >= min_visits) & subjects[list(names)].notna().all(axis="columns")
        subjects = subjects[wanted if arm is None else wanted & (subjects["arm"] == arm)]
        if subjects.empty:
            raise Refusal(f"No patient in '{about.name}' has {min_visits} scores and all of membership.")
        membership = Membership.learn(subjects, names, about.control)
        if membership.is_aliased(subjects):
            raise Refusal(f"In '{about.name}', one of {', '.join(names)} follows from the others. Shorten membership.")
        courses = dataset.courses.take(subjects.index.to_numpy())
        return cls(about, subjects, courses, membership, membership.columns(subjects))

    def __len__(self) -> int:
        return len(self.courses)

    def take(self, patients: Integers) -> "Sample":
        subjects, columns = self.subjects.iloc[patients], self.columns[patients]
        return replace(self, subjects=subjects, courses=self.courses.take(patients), columns=columns)

    def seen_at(self, courses: Courses) -> "Sample":
        """With these of the patients' visits, and without the patients who have none left."""
        return replace(self, courses=courses).take(courses.with_at_least(1))

    @cached_property
    def schedule(self) -> tuple[float, ...]:
        """Empty where patients are on their own days and the config gives none."""
        return self.about.schedule or common_schedule(self.courses)

    def last_visit(self, period_end: float) -> float:
        """The last scheduled week of the study period."""
        scheduled = [week for week in self.schedule if 0 < week <= period_end + 1e-6]
        return max(scheduled, default=float(np.floor(period_end)) or period_end)

    def typical_weeks(self, last_week: float) -> Floats:
        """The schedule up to this week. Without one, as many evenly spaced weeks as a typical patient has visits."""
        first_week = self.courses.weeks.min()
        scheduled = [week for week in self.schedule if first_week <= week <= last_week + 1e-6]
        usual = max(int(np.median(self.courses.visit_counts)), 2)
        return np.array(scheduled) if scheduled[1:] else np.linspace(first_week, last_week, usual)

    def scores_at(self, weeks: Sequence[float]) -> Floats:
        """One row per patient and a column for each of these nominal weeks; NaN for a missed visit."""
        visits = on_schedule(self.courses, sorted({0.0, *self.schedule, *weeks}), self.about.window)
        scores = np.full((len(self), len(weeks)), np.nan)
        for column, week in enumerate(weeks):
            scores[visits.patient[visits.weeks == week], column] = visits.scores[visits.weeks == week]
        return scores

    def arms(self) -> dict[str, Integers]:
        """The patients of each arm, the control first; without two arms, everyone as ''."""
        if "arm" not in self.subjects or self.subjects["arm"].nunique() < 2:
            return {"": np.arange(len(self))}
        members = self.subjects.reset_index(drop=True).groupby("arm").indices
        return dict(sorted(members.items(), key=lambda item: item[0] != self.about.control))
