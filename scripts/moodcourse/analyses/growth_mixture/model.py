"""The chosen classes: the model that is frozen, and how it is applied to patients."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.fits import Fit
from moodcourse.analyses.growth_mixture.membership import Membership
from moodcourse.analyses.growth_mixture.naming import kinds_of, labels_of
from moodcourse.analyses.growth_mixture.rules import Rule
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.arrays import Floats
from moodcourse.data.dataset import KEY, Dataset
from moodcourse.data.flow import Flow
from moodcourse.data.scales import Scale
from moodcourse.errors import Refusal
from moodcourse.reporting.stored import read_model, write_model
from moodcourse.trajectory.mixture import Mixture

METHOD = "growth_mixture"


@dataclass(frozen=True)
class ClassModel:
    mixture: Mixture
    membership: Membership
    kinds: tuple[str, ...]
    labels: tuple[str, ...]
    scale: Scale
    min_visits: int
    last_visit: float
    """The scheduled week at which response is judged."""
    simulated: bool
    rules: tuple[Rule, ...] = ()

    @classmethod
    def of(
        cls,
        fit: Fit,
        sample: Sample,
        min_visits: int = 1,
        fast_week: float = 2,
        labels: Mapping[int, str] | None = None,
    ) -> "ClassModel":
        about, kinds = sample.about, kinds_of(fit.fitted, fast_week, sample.about.scale.minimum)
        last_visit = sample.last_visit(fit.fitted.structure.period[1])
        named = tuple(labels_of(kinds, labels))
        return cls(
            fit.fitted, sample.membership, tuple(kinds), named, about.scale, min_visits, last_visit, about.simulated
        )

    def sample(self, dataset: Dataset, flow: Flow | None = None) -> Sample:
        """The patients and visits of a data set that the model can speak for. The rest are counted in `flow`."""
        about, flow = dataset.description, flow or Flow()
        about.require_scale(self.scale)
        courses = self.mixture.structure.usable(dataset.courses)
        coded = self.membership.translate(dataset.subjects, about.control, about.name)
        too_few = pd.Series(courses.visit_counts < self.min_visits, index=coded.index)
        flow.record(about.name, "patients", "read", len(coded))
        kept = flow.exclude(about.name, "patients", coded, too_few, f"fewer than {self.min_visits} scores")
        for name in self.membership.names:
            kept = flow.exclude(about.name, "patients", kept, kept[name].isna(), f"{name} is missing")
        flow.record(about.name, "patients", "used", len(kept))
        patients = kept.index.to_numpy()
        used = int(courses.visit_counts[patients].sum())
        flow.record(about.name, "visits", "read", len(dataset.visits))
        flow.record(
            about.name, "visits", "excluded", len(dataset.visits) - len(courses.weeks), "outside the model's weeks"
        )
        flow.record(about.name, "visits", "excluded", len(courses.weeks) - used, "patient is left out")
        flow.record(about.name, "visits", "used", used)
        if kept.empty:
            raise Refusal(f"No patient in '{about.name}' has {self.min_visits} scores within the model's weeks.")
        subjects = dataset.subjects.iloc[patients]
        return Sample(about, subjects, courses.take(patients), self.membership, self.membership.columns(kept))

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
        parts = {"mixture": self.mixture.to_json(), "membership": self.membership.to_json()}
        write_model(
            METHOD, vars(self) | parts | {"scale": asdict(self.scale), "rules": list(map(asdict, self.rules))}, path
        )

    @classmethod
    def load(cls, path: str | Path) -> "ClassModel":
        stored: dict[str, Any] = read_model(METHOD, path)
        return replace(
            cls(**stored),
            mixture=Mixture.from_json(stored["mixture"]),
            membership=Membership.from_json(stored["membership"]),
            kinds=tuple(stored["kinds"]),
            labels=tuple(stored["labels"]),
            scale=Scale(**stored["scale"]),
            rules=tuple(map(Rule.from_json, stored["rules"])),
        )
