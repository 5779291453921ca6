"""Apply the frozen model to every survey: groups, screening statistics and symptoms."""

import pandas as pd

from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.application import apply_model
from moodcourse.analyses.subtypes.stages.fit import TERMS
from moodcourse.analyses.subtypes.stages.freeze import MODEL
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

_BY_SURVEY = (tables.GROUPS, tables.SCREENING, tables.AUC, tables.SYMPTOMS)


@stage(tables.ASSIGNMENTS, *_BY_SURVEY)
def classify(run: Run[SubtypesConfig, Survey]) -> Products:
    model = run[MODEL]
    terms = run[TERMS]
    assigned = pd.concat(map(model.predict, run.datasets)).dropna(subset="group").drop(columns="note")
    applied = [apply_model(model, survey, terms) for survey in run.datasets]
    return {tables.ASSIGNMENTS: assigned} | {
        table: pd.concat(each[table.name] for each in applied) for table in _BY_SURVEY
    }
