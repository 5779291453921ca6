"""Names for codes and columns, from the config or from an SPSS or Stata file."""

import pandas as pd
import pyreadstat
import pytest

from moodcourse.config.dataset import DatasetConfig
from moodcourse.data.dataset import Dataset
from moodcourse.errors import Refusal

TABLE = pd.DataFrame({"id": [1, 2, 3, 4], "week": 0, "hamd": 20, "arm": [1, 2, 2, 1], "home": [1, 2, 3, 4]})
TABLE = TABLE.assign(age=[30, 45, 62, 80])
LABELS = {"arm": {1: "Sham", 2: "Active"}, "home": {1: "Own", 2: "Rent", 3: "Hostel", 4: "Refused"}, "age": {80: "80+"}}


@pytest.mark.parametrize("kind", ["sav", "dta"])
@pytest.mark.parametrize("control", [1, "sham"])
def test_a_labelled_column_is_a_category_with_its_labels(read, tmp_path, kind, control):
    getattr(pyreadstat, f"write_{kind}")(TABLE, path := str(tmp_path / f"t.{kind}"), variable_value_labels=LABELS)
    keys = {"arm": "arm", "control": control, "covariates": ["home", "age"]}
    with pytest.raises(Refusal, match=r"home: \[4\] under visits.missing"):
        read("", {"path": path}, **keys)
    dataset, _ = read("", {"path": path, "missing": {"home": 4}}, **keys)
    assert dataset.description.control == "Sham"
    assert dataset.subjects[["arm", "home", "age"]].fillna("").to_numpy().tolist() == [
        ["Sham", "Own", 30],
        ["Active", "Rent", 45],
        ["Active", "Hostel", 62],
        ["Sham", "", 80],
    ]


def test_an_ordinal_column_stays_a_number_and_empty_labels_keep_the_codes(read, tmp_path):
    path = str(tmp_path / "t.sav")
    pyreadstat.write_sav(TABLE[:3], path, variable_value_labels=LABELS, variable_measure={"home": "ordinal"})
    dataset, _ = read("", {"path": path}, arm="arm", control=1, covariates="home", labels={"arm": {}})
    assert dataset.subjects[["arm", "home"]].to_numpy().tolist() == [["1", 1], ["2", 2], ["2", 3]]
    assert dataset.description.control == "1"


def test_pooled_files_each_use_their_own_labels(read, tmp_path):
    for name, labels in {"a": {1: "Sham", 2: "Active"}, "b": {1: "ACTIVE", 2: "Sham"}}.items():
        pyreadstat.write_sav(TABLE[:2], str(tmp_path / f"{name}.sav"), variable_value_labels={"arm": labels})
    paths = {"path": [str(tmp_path / "a.sav"), str(tmp_path / "b.sav")]}
    assert read("", paths, arm="arm", control="Sham")[0].subjects["arm"].tolist() == [
        "Sham",
        "Active",
        "Active",
        "Sham",
    ]
    with pytest.raises(Refusal, match="several labels for '1'"):
        read("", paths, arm="arm", control=1)


KEYS = {"scale": "hamd17", "subject": "id", "arm": "arm", "control": 1, "covariates": ["home", "age"]}


def test_the_config_names_levels_and_columns(read):
    keys = KEYS | {"labels": {"ARM": LABELS["arm"], "home": "Housing", "Housing": {1: "Own", 2: "Rent", 3: "Rent"}}}
    dataset, _ = read(TABLE.to_csv(), **keys)
    assert dataset.description.control == "Sham"
    assert dataset.subjects["Housing"].tolist() == ["Own", "Rent", "Rent", "4"]
    config = DatasetConfig.model_validate(keys | {"visits": {"path": "a.csv", "time": "week", "score": "hamd"}})
    assert config.outline == dataset.outline
    framed = Dataset.from_frame(TABLE, time="week", score="hamd", **keys)
    pd.testing.assert_frame_equal(framed.subjects, dataset.subjects)


@pytest.mark.parametrize(("labels", "message"), [({"hom": "A"}, "Did you mean 'home'"), ({"home": "age"}, "is taken")])
def test_labels_that_fit_nothing_are_refused(read, labels, message):
    with pytest.raises(ValueError, match=message):
        read(TABLE.to_csv(), **KEYS, labels=labels)


def test_a_custom_scale_may_have_a_name(read):
    scale = read(TABLE.to_csv(), scale={"name": "IDS-SR", "min": 0, "max": 84})[0].description.scale
    assert (str(scale), scale.axis_label) == ("IDS-SR (0 to 84)", "IDS-SR score")
