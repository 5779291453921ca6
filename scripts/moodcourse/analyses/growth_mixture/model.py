"""The chosen classes: the model that is frozen, and how it is applied to patients."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.classes import Classes
from moodcourse.analyses.growth_mixture.covariates import Covariates
from moodcourse.analyses.growth_mixture.fits import Fit
from moodcourse.analyses.growth_mixture.rules import Rule
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.arrays import Floats
from moodcourse.data.attendance import nearest_week
from moodcourse.data.dataset import KEY, Dataset
from moodcourse.data.scales import Scale
from moodcourse.data.selection import Selection, select
from moodcourse.errors import Refusal
from moodcourse.reporting.stored import read_model, write_model
from moodcourse.trajectory.mixture import Mixture

METHOD = "growth_mixture"
# The paper's week for a fast response.
FAST_WEEK = 2


@dataclass(frozen=True)
class ClassModel:
    classes: Classes
    covariates: Covariates
    kinds: tuple[str, ...]
    labels: tuple[str, ...]
    scale: Scale
    min_visits: int
    last_visit: float
    """The scheduled week at which response is judged."""
    simulated: bool
    rules: tuple[Rule, ...] = ()
    fast_week: float | None = None

    @classmethod
    def of(
        cls,
        fit: Fit,
        sample: Sample,
        min_visits: int = 1,
        fast_week: float | None = None,
        labels: Mapping[int, str] | None = None,
    ) -> "ClassModel":
        about, fast_week = sample.about, fast_week or nearest_week(sample.attended[1:] or sample.attended, FAST_WEEK)
        kinds = fit.fitted.kinds(sample, fast_week)
        return cls(
            fit.fitted,
            sample.covariates,
            tuple(kinds),
            tuple(fit.fitted.labels(kinds, about.scale, labels)),
            about.scale,
            min_visits,
            sample.last_visit,
            about.simulated,
            fast_week=fast_week,
        )

    @property
    def mixture(self) -> Mixture:
        return self.classes.mixture

    def select(self, dataset: Dataset) -> Selection:
        """The patients and visits of a data set that the model can speak for."""
        about = dataset.description
        about.require_scale(self.scale)
        for name in self.covariates.names:
            if name not in dataset.subjects:
                raise Refusal(f"The model depends on {name}, which '{about.name}' does not have.")
        return select(dataset, self.mixture.structure.span, self.min_visits, self.covariates.names)

    def sample(self, dataset: Dataset) -> Sample:
        about, selection = dataset.description, self.select(dataset)
        subjects = dataset.subjects.iloc[selection.patients]
        columns = self.covariates.columns(self.covariates.translate(subjects, about.control, about.name))
        return Sample(about, subjects, selection.courses, dataset.schedule, self.covariates, columns)

    def probabilities(self, sample: Sample) -> Floats:
        return self.mixture.probabilities(sample.courses, sample.columns)

    def assign(self, sample: Sample) -> pd.DataFrame:
        probabilities = self.probabilities(sample)
        groups = probabilities.argmax(axis=1)
        assigned = sample.subjects[KEY].assign(
            group=groups + 1,
            label=np.array(self.labels, dtype=object)[groups],
            probability=probabilities.max(axis=1),
            **{f"probability_{group}": each for group, each in enumerate(probabilities.T, 1)},
            visits=sample.courses.visit_counts,
            simulated=self.simulated or sample.about.simulated,
        )
        assigned.insert(0, "dataset", sample.about.name)
        return assigned.reset_index(drop=True)

    def save(self, path: str | Path) -> None:
        parts = {"classes": self.classes.to_json(), "covariates": self.covariates.to_json()}
        write_model(
            METHOD, vars(self) | parts | {"scale": asdict(self.scale), "rules": list(map(asdict, self.rules))}, path
        )

    @classmethod
    def load(cls, path: str | Path) -> "ClassModel":
        stored: dict[str, Any] = read_model(METHOD, path)
        return replace(
            cls(**stored),
            classes=Classes.from_json(stored["classes"]),
            covariates=Covariates.from_json(stored["covariates"]),
            kinds=tuple(stored["kinds"]),
            labels=tuple(stored["labels"]),
            scale=Scale(**stored["scale"]),
            rules=tuple(map(Rule.from_json, stored["rules"])),
        )
