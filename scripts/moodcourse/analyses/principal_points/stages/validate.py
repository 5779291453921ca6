"""Describe the chosen groups in every data set, and compare relapse within them."""

import pandas as pd

from moodcourse.analyses.principal_points import tables
from moodcourse.analyses.principal_points.flow import analysis_flow
from moodcourse.analyses.principal_points.given import partition_given
from moodcourse.analyses.principal_points.groups import groups_table, outside_table, shift_table
from moodcourse.analyses.principal_points.model import assignments
from moodcourse.analyses.principal_points.stages.assign import CLASSIFIED
from moodcourse.analyses.principal_points.stages.place import MODEL
from moodcourse.analyses.principal_points.windows import Window
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.principal_points import PrincipalPointsConfig
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.flow import FLOW

_RELAPSE = (tables.RELAPSE, tables.RELAPSE_INTERACTION, tables.SURVIVAL_CURVES)


@stage(
    tables.ASSIGNMENTS,
    tables.GROUPS,
    tables.OUTSIDE,
    tables.COEFFICIENT_SHIFT,
    tables.POINTS_GIVEN,
    tables.ASSIGNMENTS_GIVEN,
    FLOW,
    *_RELAPSE,
)
def validate(run: Run[PrincipalPointsConfig, Dataset]) -> Products:
    model = run[MODEL]
    classified = [run[CLASSIFIED.of(dataset.description.name)] for dataset in run.datasets]
    assigned = [assignments(model, patients) for patients in classified]
    outlines = {dataset.description.name: dataset.outline for dataset in run.datasets}
    windows = [Window(*window) for window in run.settings.windows(outlines).values()]
    relapse = [table.frame() for table in _RELAPSE]
    if windows:
        # Most data sets have no relapse data, and lifelines takes a second to import.
        from moodcourse.analyses.principal_points.relapse import compare_relapse

        relapse = [*compare_relapse(list(zip(run.datasets, classified, strict=True)), run[tables.POINTS], windows)]
    points_given, assigned_given = partition_given(model, run.training, run.settings.given)
    return {
        tables.ASSIGNMENTS: pd.concat(assigned),
        tables.GROUPS: pd.concat(groups_table(model, *study) for study in zip(run.datasets, assigned, strict=True)),
        tables.OUTSIDE: outside_table(classified),
        tables.COEFFICIENT_SHIFT: shift_table(model.population, run.datasets[1:]),
        tables.POINTS_GIVEN: points_given,
        tables.ASSIGNMENTS_GIVEN: assigned_given,
        FLOW: analysis_flow(model.population, run.datasets, windows),
        **dict(zip(_RELAPSE, relapse, strict=True)),
    }
