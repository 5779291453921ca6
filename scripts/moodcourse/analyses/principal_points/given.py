"""Partition given a covariate: the principal points among patients who share its value."""

from collections.abc import Mapping, Sequence

import pandas as pd

from moodcourse.analyses.principal_points.covariates import with_covariate
from moodcourse.analyses.principal_points.model import FittedPrincipalPoints, Points
from moodcourse.analyses.principal_points.points import long_curves
from moodcourse.analyses.principal_points.tables import ASSIGNMENTS_GIVEN, POINTS_GIVEN
from moodcourse.cells import as_text
from moodcourse.data.dataset import KEY, Dataset
from moodcourse.trajectory.basis import Unidentified


def partition_given(
    partition: FittedPrincipalPoints, dataset: Dataset, given: Mapping[str, Sequence[str]]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The points' curves at each value, and each patient's group given their own value."""
    curves, assigned = [], []
    population, basis = partition.population, partition.population.model.basis
    weeks = basis.grid()
    for name, wanted in sorted(given.items()):
        try:
            values, courses, coding = with_covariate(population, dataset, name)
            columns = coding.columns(values)
            model = population.model.refit(courses, columns)
            if not model.usable:
                raise Unidentified("the model did not converge, or leaves no variation between patients")
        except Unidentified as reason:
            curves.append(pd.DataFrame({"covariate": [name], "note": f"not estimable: {reason}"}))
            continue
        posterior = model.posterior(courses, columns)
        points = Points.place(model, posterior, partition.k)
        for value in map(coding.parse, wanted):
            scores = (model.mean(coding.columns(pd.Series([value]))[0]) + points.offsets) @ basis(weeks).T
            beyond = not coding.levels and not values.min() <= value <= values.max()
            note = "this value is outside the range of the data" if beyond else ""
            table = long_curves(scores, weeks, covariate=name, value=as_text(value), k=partition.k, r2=points.r2)
            curves.append(table.assign(note=note))
        probabilities = points.probabilities(model, posterior)
        assigned.append(
            dataset.subjects.loc[values.index, KEY].assign(
                covariate=name, group=probabilities.argmax(axis=1) + 1, probability=probabilities.max(axis=1)
            )
        )
    return (
        POINTS_GIVEN.conformed(pd.concat(curves or [pd.DataFrame()])),
        ASSIGNMENTS_GIVEN.conformed(pd.concat(assigned or [pd.DataFrame()])),
    )
