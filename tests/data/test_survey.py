import numpy as np
import pandas as pd
import pytest

from moodcourse.config.expressions import Name
from moodcourse.config.project import load_config
from moodcourse.data.survey import IN_DOMAIN, PSU, STRATUM, WEIGHT, Survey
from moodcourse.errors import Refusal
from support.project import changed
from support.surveys import survey_of

FILE = """id,w,str,psu,PANIC,score,remark
p10,1.5,A,1,1,12,fine
p2,2,A,2,2,15,
p3,1,B,1,9,11,?
p4,1,B,2,1,3,
p5,0,B,2,2,20,
p6,3,C,1,2,,
p2,2,A,2,2,15,
"""
CONFIG = {
    "subject": "id",
    "subjects": {"missing": {"PANIC": [9]}},
    "survey": {"weight": "w", "strata": "str", "psu": "psu"},
    "derive": {"calm": "not panic", "panic": "PANIC == 1"},
    "domain": "score >= 10",
}


def test_everyone_stays_for_the_design_and_is_accounted_for(tmp_path):
    survey, flow = survey_of(tmp_path, FILE, **CONFIG)
    people = survey.subjects
    assert people["subject"].tolist() == ["p2", "p3", "p4", "p5", "p6", "p10"]
    assert people[IN_DOMAIN].tolist() == [True, True, False, False, False, True]
    assert (people[STRATUM].tolist(), people[PSU].tolist()) == ([0, 1, 1, 1, 2, 0], [0, 1, 2, 2, 3, 4])
    np.testing.assert_array_equal(people["calm"], [1, np.nan, 0, 1, 1, 0])
    assert flow.groupby(["unit", "status"])["count"].agg(list).to_dict() == {
        ("rows", "read"): [7],
        ("rows", "excluded"): [1],
        ("rows", "used"): [6],
        ("respondents", "read"): [6],
        ("respondents", "excluded"): [1, 1, 1],
        ("respondents", "used"): [3],
        ("strata", "noted"): [1],
    }
    survey.save(tmp_path)
    pd.testing.assert_frame_equal(Survey.load(tmp_path).subjects, people)
    assert Survey.load(tmp_path).description == survey.description


def test_a_file_saved_another_way_gives_the_same_survey(tmp_path):
    header, *rows = FILE.replace(",", ";").replace(".", ",").splitlines()
    other = "\r\n".join(["\ufeffWave 1", "", header, *rows[::-1], ";;;;;;"])
    pd.testing.assert_frame_equal(*(survey_of(tmp_path, text, **CONFIG)[0].subjects for text in (FILE, other)))


def test_without_a_design_or_ids_everyone_counts_once(tmp_path):
    people = survey_of(tmp_path, "weight,ill\n80,1\n65,0\n65,0\n")[0].subjects
    assert people[["subject", WEIGHT, PSU, "weight"]].to_numpy().tolist() == [
        ["1", 1, 0, 80],
        ["2", 1, 1, 65],
        ["3", 1, 2, 65],
    ]


def test_pooled_surveys_may_reuse_ids_and_strata(tmp_path):
    text = "land,id,s\nX,1,1\nX,2,1\nY,1,1\nY,2,1\n"
    people = survey_of(tmp_path, text, subject="id", trial="land", survey={"strata": "s"})[0].subjects
    assert people[STRATUM].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("old", "new", "changes", "message"),
    [
        ("", "", {"subjects": {}}, r"row 4: '9'\): these look like codes for no answer.*PANIC: \[9\]"),
        ("1,12", "1,twelve", {}, r"domain: .*column 'score' \(row 2: 'twelve'\): not a number"),
        ("p4,1,", "p4,-0.5,", {}, "a weight cannot be negative"),
        ("p4,1,B", "p4,1,", {}, r"column 'str' \(row 5"),
        ("p4,", "p3,", {}, "one respondent has rows that differ"),
        ("", "", {"domain": "score > 99"}, "no respondent"),
        ("", "", {"domain": "PANIC"}, "holds 1, 2"),
        ("", "", {"derive": {"PANIC": "PANIC == 1", "no": "PANIC == 2"}}, "both in the file and derived"),
    ],
)
def test_faults_are_named(tmp_path, old, new, changes, message):
    with pytest.raises(Refusal, match=message):
        survey_of(tmp_path, FILE.replace(old, new), **CONFIG | changes)


def test_a_doubtful_column_is_refused_only_when_used_and_can_be_vouched_for(tmp_path):
    with pytest.raises(Refusal, match="codes for no answer"):
        survey_of(tmp_path, FILE)[0].variables.numbers(Name("PANIC"), "key")
    vouched = survey_of(tmp_path, FILE, {"missing": {"PANIC": []}})[0]
    assert vouched.variables.numbers(Name("PANIC"), "key").max() == 9


PROJECT = {
    "datasets": {"people": {"subjects": {"path": __file__}}, "trial": {"simulate": "fluoxetine_study_a"}},
    "analyses": {
        "a": {"method": "subtypes", "dataset": "people", "predictors": ["x", "y"], "outcomes": {"o": {"binary": "z"}}}
    },
}


def test_surveys_and_trials_are_told_apart():
    project = load_config(changed(PROJECT, {"datasets.made_up": {"simulate": "community_survey"}}))
    assert (list(project.sources), list(project.surveys)) == (["trial"], ["people", "made_up"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"analyses.a.dataset": "trial"}, "analyses.a.dataset: 'trial' has visits"),
        ({"analyses.a.validate_on": "trial"}, "analyses.a.validate_on: 'trial' has visits"),
        ({"analyses.a": {"method": "principal_points", "dataset": "people"}}, "'people' is a survey"),
        ({"datasets.people.scale": "phq9"}, "Add visits, or remove scale"),
        ({"datasets.people.subjects.path": "nowhere.csv"}, "subjects.path: there is no file"),
        ({"datasets.people.survey": {"weights": "w"}}, "Did you mean 'weight'"),
        ({"datasets.people.domain": "open('x')"}, "datasets.people.domain: cannot read"),
        ({"datasets.people.derive": {"p": "q", "q": "p"}}, "defined by each other"),
        ({"analyses.a.outcomes.o": {"time": "t"}}, "time and event go together"),
        ({"analyses.a.interactions": ["x and w"]}, "'w' is not under predictors"),
        ({"analyses.a.interactions": ["x or y"]}, "in the form"),
        ({"analyses.a.k": [2, 3]}, "greater than or equal to 3"),
    ],
)
def test_one_fault_in_the_config_gives_one_message(changes, message):
    with pytest.raises(Refusal, match=message) as refusal:
        load_config(changed(PROJECT, changes))
    assert len(str(refusal.value).splitlines()) == 2
