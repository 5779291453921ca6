"""The frozen model's tables on one survey, whether it was fitted there or not."""

from collections.abc import Sequence

import pandas as pd

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.model import FittedSubtypes
from moodcourse.analyses.subtypes.sample import sample_of
from moodcourse.analyses.subtypes.screening import auc_table, groups_table, screening_table, symptoms_table
from moodcourse.data.survey import Survey


def apply_model(model: FittedSubtypes, survey: Survey, candidates: Sequence[Candidate]) -> dict[str, pd.DataFrame]:
    """Tables by their file names."""
    sample = sample_of(survey, model.plan)
    groups, percentiles = model.classify(sample.answers)
    described = [each.conditions for each in candidates if each.origin in ("predictor", "config", "trees")]
    tables = {
        "groups": groups_table(sample, groups, model.labels),
        "screening": screening_table(sample, model.criteria, groups),
        "auc": auc_table(sample, model.criteria, groups, percentiles),
        "symptoms": symptoms_table(sample, described, groups),
    }
    for table in tables.values():
        table.insert(0, "dataset", survey.description.name)
        table["simulated"] = model.simulated or survey.description.simulated
    return tables
