import json

import pandas as pd
import pytest
import yaml

from moodcourse.analyses.principal_points.model import FittedPrincipalPoints, assignments, classify
from moodcourse.analyses.subtypes.predict import predict as predict_subtypes
from moodcourse.cli.main import main
from moodcourse.data.readers.harmonise import harmonise
from moodcourse.reporting.tables import read_table
from support import layouts
from support.data import REFERENCE
from support.surveys import reference_survey

MODEL = REFERENCE / "principal_points_model_v1.json"
TRIAL = layouts.simulated_trial()


def run(folder, datasets, *options, model=MODEL):
    (folder / "new.yaml").write_text(yaml.safe_dump({"datasets": datasets}))
    return main(["predict", str(model), str(folder / "new.yaml"), "--output", str(folder / "out.csv"), *options])


def test_new_patients_are_scored_as_in_validation_and_so_are_those_with_few_visits(tmp_path):
    few = pd.DataFrame({"ID": ["=1", "two", "two", "late"], "WEEK": [0, 0, 1, 60], "HAMD17": [25, 25, 5, 9]})
    config = layouts.csv(pd.concat([TRIAL, few]), tmp_path)
    assert run(tmp_path, {"new": config, "gone": {"scale": "?"}}, "--dataset", "new") == 0
    found, partition = read_table(tmp_path / "out.csv").set_index("subject"), FittedPrincipalPoints.load(MODEL)
    validated = assignments(partition, classify([partition], harmonise("new", config)[0])).set_index("subject")
    pd.testing.assert_frame_equal(found.loc[validated.index, list(validated)], validated, check_dtype=False)
    assert found.loc[["=1", "two", "late"], "visits"].tolist() == [1, 2, 0]
    assert found.loc[["=1", "two"]].filter(like="probability_").sum(axis="columns").tolist() == pytest.approx([1, 1])
    assert pd.isna(found.at["late", "group"])
    assert "outside the model's weeks" in found.at["late", "note"]


def test_one_new_patient_gets_the_same_answer_as_in_a_batch(tmp_path):
    answers = []
    for name, trial in {"batch": TRIAL, "alone": TRIAL[TRIAL["ID"] == 1495]}.items():
        (folder := tmp_path / name).mkdir()
        assert run(folder, {"new": layouts.csv(trial, folder)}) == 0
        answers.append(read_table(folder / "out.csv")[:1])
    pd.testing.assert_frame_equal(*answers)


@pytest.mark.parametrize(
    ("scale", "edit", "message"),
    [
        ("madrs", json.dumps, "rated on MADRS (0 to 60), but the model on HAMD-17"),
        ("hamd17", lambda model: json.dumps(model | {"format_version": 3}), "format version 3"),
        (
            "hamd17",
            lambda model: json.dumps(model | {"method": "os"}),
            "unknown method 'os'",
        ),
        ("hamd17", lambda model: json.dumps(model).replace('"shares"', '"x"'), "no valid entry 'points.shares'"),
        ("hamd17", lambda model: json.dumps(model)[:99], "is not a model.json"),
        ("hamd17", lambda model: "[]", "names no method"),
    ],
)
def test_a_model_that_does_not_apply_is_refused(tmp_path, capsys, scale, edit, message):
    (model := tmp_path / "model.json").write_text(edit(json.loads(MODEL.read_text())))
    assert run(tmp_path, {"new": layouts.csv(TRIAL, tmp_path) | {"scale": scale}}, model=model) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


def test_a_subtypes_model_takes_a_survey_and_the_others_do_not(tmp_path, capsys):
    survey = {"new": {"subjects": {"path": str(REFERENCE / "survey.csv")}, "domain": "inside"}}
    subtypes = REFERENCE / "subtypes_model_v1.json"
    assert run(tmp_path, survey) == 1
    assert "needs scores over time" in capsys.readouterr().err
    assert run(tmp_path, {"new": layouts.csv(TRIAL, tmp_path)}, model=subtypes) == 1
    assert "applied to a survey" in capsys.readouterr().err
    assert run(tmp_path, survey, model=subtypes) == 0
    expected = predict_subtypes(subtypes, reference_survey({}))
    assert read_table(tmp_path / "out.csv")["group"].fillna(0).tolist() == expected["group"].fillna(0).tolist()


def test_a_built_in_cohort_can_be_scored(tmp_path):
    assert run(tmp_path, {"demo": {"simulate": "fluoxetine_study_b", "patients": 30}}) == 0
    assert read_table(tmp_path / "out.csv")["simulated"].tolist() == [True] * 30
