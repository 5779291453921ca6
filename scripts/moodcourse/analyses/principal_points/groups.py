"""Describe the chosen groups in each study, and how far a validation study is from the training one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points.model import FittedPrincipalPoints
from moodcourse.analyses.principal_points.population import Population
from moodcourse.analyses.principal_points.tables import COEFFICIENT_SHIFT
from moodcourse.data.dataset import Dataset
from moodcourse.evaluation.intervals import Z_95, proportion
from moodcourse.trajectory.basis import Unidentified

OUTSIDE_BELOW = 0.05


def groups_table(partition: FittedPrincipalPoints, dataset: Dataset, assigned: pd.DataFrame) -> pd.DataFrame:
    """Group sizes among all patients of a data set, where `arm` is empty, and then in each arm."""
    subsets = {"": assigned}
    if "arm" in dataset.subjects and dataset.subjects["arm"].nunique() > 1:
        subsets |= dict(list(assigned.groupby(dataset.subjects["arm"].to_numpy()[dataset.positions(assigned)])))
    rows = []
    for arm, patients in subsets.items():
        for group, label in enumerate(partition.labels, 1):
            members = patients["probability"][patients["group"] == group]
            rows.append(
                {"dataset": dataset.description.name, "arm": arm, "k": partition.k, "group": group, "label": label}
                | {"n": len(members), **proportion("share", len(members), len(patients))}
                | {"expected_share": partition.points.shares[group - 1], "mean_probability": members.mean()}
                | {"note": "" if len(members) else "empty group", "simulated": assigned["simulated"].iloc[0]}
            )
    return pd.DataFrame(rows)


def outside_table(classified: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The share of each data set beyond the region that holds 95% of the fitted population."""
    rows = []
    for patients in classified:
        outside = int((patients["typicality"] < OUTSIDE_BELOW).sum())
        rows.append(
            {"dataset": patients["dataset"].iloc[0], "n": len(patients), "n_outside": outside}
            | proportion("share_outside", outside, len(patients))
            | {"simulated": patients["simulated"].iloc[0]}
        )
    return pd.DataFrame(rows)


def shift_table(population: Population, validation: Sequence[Dataset]) -> pd.DataFrame:
    """Mean coefficients of the same model refitted to each validation study, minus the training study's."""
    rows = [row for dataset in validation for row in _shifts(population, dataset)]
    return COEFFICIENT_SHIFT.frame(rows)


def _shifts(population: Population, dataset: Dataset) -> list[dict[str, object]]:
    model, basis = population.model, population.model.basis
    courses = population.select(dataset).courses
    terms = [*basis.term_names, *(f"component {axis} (SD)" for axis in range(1, len(model.spreads) + 1))]
    contrasts = np.vstack([basis.to_terms, (model.axes / model.spreads).T])
    # Components are measured from the training mean.
    training = np.append(basis.to_terms @ model.coefficients, np.zeros(len(model.spreads)))
    shift = error = np.full(len(terms), np.nan)
    try:
        if courses.weeks.max() < basis.first_week + 0.9 * (basis.period_end - basis.first_week):
            raise Unidentified("this study ends before the study period does")
        refit = model.refit(courses)
        note = "" if refit.converged else "not estimable: the refit did not converge"
    except Unidentified as reason:
        note = f"not estimable: {reason}"
    if not note:
        shift = contrasts @ (refit.coefficients - model.coefficients)
        error = np.sqrt(
            np.diag(contrasts @ (refit.coefficient_covariance + model.coefficient_covariance) @ contrasts.T)
        )
    table = pd.DataFrame({"term": terms, "training": training, "validation": training + shift, "shift": shift})
    return table.assign(
        dataset=dataset.description.name,
        shift_low=shift - Z_95 * error,
        shift_high=shift + Z_95 * error,
        note=note,
        simulated=population.simulated or dataset.description.simulated,
    ).to_dict("records")
