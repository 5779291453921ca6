"""The frozen models, applied to other patients."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from moodcourse.analyses.early_improvement.model import FittedEarlyImprovement, predictions
from moodcourse.analyses.early_improvement.predict import predict
from moodcourse.config.scales import SCALES
from moodcourse.errors import Refusal
from support.data import REFERENCE, dataset_of

PROBABILITIES = [
    f"probability_{model}" for model in ("total", "total_continuous", "items", "interactions", "treatment")
]


@pytest.fixture(scope="module")
def stored(small_analysis, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    small_analysis[0].save(path)
    return path


def another_study(pool, recoded=None, **description):
    about = replace(pool.description, name="other", **description)
    return replace(pool, description=about, subjects=pool.subjects.replace(recoded or {}))


def test_a_stored_model_scores_as_the_fitted_one_and_a_patient_alone_as_in_a_batch(stored, small_analysis, small_pool):
    batch = predict(stored, small_pool)
    pd.testing.assert_frame_equal(
        batch, predictions(small_analysis[0], batch.dataset[0], small_analysis[1]).drop(columns="held_out")
    )
    for subject in batch.query("note == ''").groupby("treatment_group").subject.first():
        # Their outcome is still to come.
        visits = small_pool.visits[(small_pool.visits.subject == subject) & (small_pool.visits.week < 3)]
        subjects = small_pool.subjects[small_pool.subjects.subject == subject].reset_index(drop=True)
        alone = predict(stored, replace(small_pool, visits=visits, subjects=subjects))
        assert alone.observed.isna().all()
        np.testing.assert_allclose(alone[PROBABILITIES], batch[batch.subject == subject][PROBABILITIES], rtol=1e-13)


def test_the_control_group_is_scored_by_the_treatment_model_alone(stored, small_pool):
    scored = predict(stored, small_pool).query("note == '' and treatment_group == 'placebo'")
    assert scored[PROBABILITIES].notna().mean().tolist() == [0, 0, 0, 0, 1]


def test_arms_map_through_control_and_spelling_does_not_matter(stored, small_pool):
    renamed = another_study(small_pool, {"placebo": "PBO", "paroxetine": "PAROXETINE", "F": "f"}, control="PBO")
    pd.testing.assert_frame_equal(predict(stored, renamed)[PROBABILITIES], predict(stored, small_pool)[PROBABILITIES])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"recoded": {"paroxetine": "sertraline"}}, "does not know the arm 'sertraline'"),
        ({"recoded": {"F": "Female"}}, "GENDER has the value 'Female'"),
        ({"scale": SCALES["madrs"]}, "rated on MADRS"),
        ({"items": ()}, "uses 17 items, but 'other' has none"),
    ],
)
def test_a_study_that_the_model_cannot_speak_for_is_refused(stored, small_pool, changes, message):
    with pytest.raises(Refusal, match=message):
        predict(stored, another_study(small_pool, **changes))


def test_an_unseen_trial_gets_the_average_over_trial_effects(small_analysis):
    equation, patients = (
        replace(small_analysis[0].fits[2].equation, trial_sd=1.5),
        small_analysis[1].query("reason == ''")[:3],
    )
    expected = [
        quad(lambda z, at=at: expit(at + 1.5 * z) * norm.pdf(z), -9, 9)[0] for at in equation.log_odds(patients)
    ]
    assert equation.probability(patients) == pytest.approx(expected, abs=1e-8)
    assert equation.probability_in_trial(patients.assign(trial="new")) == pytest.approx(expected, abs=1e-8)


def test_a_model_of_format_1_opens_whole(tmp_path):
    path = REFERENCE / "early_improvement_model_v1.json"
    models = FittedEarlyImprovement.load(path)
    models.save(tmp_path / "again.json")
    assert FittedEarlyImprovement.load(tmp_path / "again.json") == models
    items = {f"item_{number}": [2, int(number > 8) + 1] for number in range(1, 18)}
    visits = pd.DataFrame({"subject": 1, "week": [0.0, 2.0], "score": [34.0, 26.0]} | items)
    patient = dataset_of(visits, pd.DataFrame({"subject": [1], "arm": "duloxetine", "AGE": 50.0, "GENDER": "M"}))
    patient = replace(patient, description=replace(patient.description, items=tuple(items)))
    assert predict(path, patient).loc[0, PROBABILITIES].tolist() == pytest.approx(
        [0.6116609, 0.337267, 0.7203099, 0.5676933, 0.9161617]
    )
