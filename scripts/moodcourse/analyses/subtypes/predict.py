"""Apply a stored model to new respondents."""

from pathlib import Path

import numpy as np
import pandas as pd

from moodcourse.analyses.subtypes.model import LABELS, Subtypes
from moodcourse.analyses.subtypes.sample import MISSING_PREDICTOR, predictors_of
from moodcourse.data.survey import IN_DOMAIN, Survey
from moodcourse.errors import Refusal


def predict(model: str | Path, dataset: Survey) -> pd.DataFrame:
    if not isinstance(dataset, Survey):
        raise Refusal("A subtypes model is applied to a survey: a data set with subjects and no visits.")
    return assignments(Subtypes.load(model), dataset)


def assignments(model: Subtypes, survey: Survey) -> pd.DataFrame:
    """A row for each respondent in the domain. Whoever lacks a predictor has a note in place of a group."""
    sample = predictors_of(survey, model.plan)
    groups, percentiles = model.classify(sample.answers)
    scored = pd.DataFrame({"group": pd.array(groups, "Int64"), "label": [LABELS[each] for each in groups]}, sample.rows)
    # The answers settle the group, so no uncertainty is left once the model is given.
    scored["probability"] = 1.0
    scored[[f"percentile_{outcome.name}" for outcome in model.plan.outcomes]] = percentiles
    table = survey.subjects.loc[survey.subjects[IN_DOMAIN], ["trial", "subject"]].join(scored)
    table.insert(0, "dataset", survey.description.name)
    simulated = model.simulated or survey.description.simulated
    note = np.where(table["group"].isna(), MISSING_PREDICTOR, "")
    return table.assign(note=note, simulated=simulated).reset_index(drop=True)
