"""`moodcourse predict` on a stored model of each method, with a new simulated cohort."""

import pytest
import yaml

from moodcourse.analyses.scoring import predict_from_config
from moodcourse.config.project import METHODS
from moodcourse.errors import Refusal
from support.interface import stored_model

COHORTS = {
    "principal_points": "fluoxetine_study_b",
    "growth_mixture": "escitalopram_trials",
    "pca_model": "phase_two_trial",
    "early_improvement": "antidepressant_trials",
    "treatment_effect": "escitalopram_trials",
}


def predictions(method, cohort, folder):
    config = folder / "new.yaml"
    config.write_text(yaml.safe_dump({"datasets": {"new": {"simulate": cohort, "seed": 5, "patients": 200}}}))
    return predict_from_config(stored_model(method), config)[0]


# The stored subtypes model has predictors of its own, and is applied to a survey in test_predict.py.
@pytest.mark.parametrize("method", [method for method in METHODS if method != "subtypes"])
def test_every_new_patient_gets_a_row(method, tmp_path):
    table = predictions(method, COHORTS[method], tmp_path)
    assert len(table[["trial", "subject"]].drop_duplicates()) == 200
    assert table["simulated"].all()
    scored = table.filter(regex="^(probability|forecast)").notna().any(axis="columns")
    assert scored.groupby(table["subject"]).any().mean() > 0.5
    assert (scored | (table["note"] != "")).all()


@pytest.mark.parametrize("method", METHODS)
def test_data_of_another_scale_or_kind_are_refused(method, tmp_path):
    with pytest.raises(Refusal, match=r"rated on|survey"):
        predictions(
            method,
            "phase_two_trial" if COHORTS.get(method) == "escitalopram_trials" else "escitalopram_trials",
            tmp_path,
        )
