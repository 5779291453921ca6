import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodcourse.data.courses import Courses
from moodcourse.data.dataset import Dataset
from moodcourse.data.harmonise import harmonise
from moodcourse.data.schedule import on_schedule
from moodcourse.errors import Refusal

CLEAN = "id,arm,week,hamd\n2,Drug,0,20\n2,Drug,1.5,0\n10,Placebo,0,24\n10,Placebo,2,18\n"
VISITS = [["2", 0, 20], ["2", 1.5, 0], ["10", 0, 24], ["10", 2, 18]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def saved(name, text):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return {"path": str(folder / name)}

    def read(text, visits=None, subjects=None, relapse=None, **keys):
        config = {"scale": "hamd17", "subject": "id"} | keys
        config["visits"] = saved("visits.csv", text) | {"time": "week", "score": "hamd"} | (visits or {})
        for role, given_file in {"subjects": subjects, "relapse": relapse}.items():
            if given_file:
                config[role] = saved(f"{role}.csv", given_file[0]) | given_file[1]
        return harmonise("trial", config)

    return read


def rows(dataset):
    return dataset.visits[["subject", "week", "score"]].to_numpy().tolist()


def excluded(flow):
    return flow[flow["status"] == "excluded"].set_index("reason")["count"].to_dict()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "Trial 7, final\n\n" + CLEAN + ",,,\n  \n\n",
        CLEAN.replace("id,arm,week,hamd", "ID,Arm ,WEEK,Hamd"),
        CLEAN + "10,placebo,3,NA\n2,DRUG,3,.\n2,Drug,4,ND\n",
        CLEAN + "2,Drug,0,20\n",
    ],
)
def test_ordinary_ways_of_saving_a_file_give_the_clean_result(read, text):
    dataset, _ = read(text, arm="arm", control="PLACEBO")
    assert rows(dataset) == VISITS
    assert dataset.subjects["arm"].tolist() == ["Drug", "Placebo"]
    assert dataset.description.control == "Placebo"


def test_wide_change_and_coded_files_give_the_same_visits(read):
    no_long = {"time": None, "score": None}
    wide = read("id,a,b,c\n2,20,0,\n10,24,,18\n", no_long | {"wide": {"a": 0, "b": 10.5, "c": 14}, "time_unit": "days"})
    coded = {"time_values": {4: 1.5, "v5": 2}, "score": None, "change": "change", "baseline": "base"}
    change = read("id,week,base,change\n2,4.0,20,-20\n10,V5,24,-6\n", coded)
    assert rows(wide[0]) == rows(change[0]) == VISITS


def test_a_wide_file_without_ids_numbers_its_rows(read):
    dataset, _ = read("a,b\n20,10\n20,10\n", {"time": None, "score": None, "wide": {"a": 0, "b": 2}}, subject=None)
    assert dataset.subjects["subject"].tolist() == ["1", "2"]


def test_a_sas_file_keeps_its_zeros_and_joins_numeric_ids_to_text(read, tmp_path):
    table = pd.DataFrame(VISITS, columns=["ID", "WEEK", "HAMD"]).astype(float)
    pyreadstat.write_xport(table, str(tmp_path / "visits.xpt"), file_format_version=5)
    dataset, _ = read("", {"path": str(tmp_path / "visits.xpt")}, ("id,arm\n2,a\n10,b\n", {}), arm="arm")
    assert rows(dataset) == VISITS


def test_ids_are_text_and_belong_to_their_trial(read):
    text = "study,id,week,hamd\n" + "".join(f"{key},0,20\n" for key in ["A,001", "A,01", "A,1.10", "A,NA", "NA,001"])
    dataset, _ = read(text, trial="study")
    assert dataset.subjects.to_numpy().tolist() == [
        ["A", "001"],
        ["A", "01"],
        ["A", "1.10"],
        ["A", "NA"],
        ["NA", "001"],
    ]


def test_the_baseline_is_the_last_score_at_or_before_time_zero(read):
    dataset, flow = read("id,ADY,hamd\n1,-14,30\n1,-2,25\n1,8,20\n2,1,22\n3,15,9\n", {"time": "ADY"})
    assert rows(dataset) == [["1", 0, 25], ["1", 1, 20], ["2", 0, 22], ["3", 2, 9]]
    assert excluded(flow) == {"before the baseline": 1}
    assert flow.query("reason == 'no baseline'")["count"].tolist() == [1]


def test_carried_forward_rows_are_left_out_and_the_flagged_baseline_stays(read):
    text = "id,week,hamd,DTYPE,ABLFL,P\n1,-1,25,AVERAGE,Y,T\n1,0,27,,,T\n1,2,20,,,T\n1,4,20,LOCF,,T\n1,2,3,,,I1\n"
    dataset, flow = read(text, {"where": {"P": "t"}})
    assert rows(dataset) == [["1", 0, 25], ["1", 2, 20]]
    assert excluded(flow) == {"P is not t": 1, "imputed (DTYPE is set)": 1, "before the baseline": 1}


@pytest.mark.parametrize(("rule", "score"), [("first", 10), ("last", 10), ("mean", 12)])
def test_conflicting_scores_are_settled_as_told(read, rule, score):
    assert rows(read("id,week,hamd\n1,2,10\n1,2,14\n1,2,10\n", {"duplicates": rule})[0]) == [["1", 2, score]]


def test_covariates_are_numbers_or_categories_and_survive_saving(read, tmp_path):
    register = (
        "id,age,site,centre,itt\n2,41.5,007,1,Y\n10,-9,012,2,Y\n11,30,012,2,N\n",
        {"missing": {"age": -9}, "where": {"itt": "Y"}},
    )
    dataset, flow = read(
        CLEAN + "11,Drug,0,20\n", None, register, covariates=["age", "site", "centre"], categorical="centre"
    )
    dataset.save(tmp_path)
    loaded = Dataset.load(tmp_path)
    expected = pd.DataFrame({"age": [41.5, np.nan], "site": ["007", "012"], "centre": ["1", "2"]})
    pd.testing.assert_frame_equal(loaded.subjects[list(expected)], expected)
    assert loaded.description == dataset.description
    assert loaded.relapse is None
    assert excluded(flow)["patient left out by subjects.where"] == 1


def test_only_a_censoring_code_of_zero_is_a_relapse_and_a_blank_is_no_outcome(read):
    visits = "id,week,hamd\n" + "".join(f"{patient},0,20\n" for patient in range(1, 5))
    layout = {"time": "days", "time_unit": "days", "censored": "CNSR", "arm": "arm", "control": "placebo"}
    dataset, flow = read(
        visits, relapse=("id,days,CNSR,arm\n1,7,0,Placebo\n2,14,1,Drug\n3,0,2,Drug\n4,7,,Drug\n9,7,0,Drug\n", layout)
    )
    assert dataset.relapse[["week", "relapsed", "switch_week"]].fillna(-1).to_numpy().tolist() == [
        [1, True, 0],
        [2, False, -1],
        [0, False, -1],
    ]
    assert excluded(flow) == {"patient has no scores": 1, "no time or no outcome": 1}


RELAPSE = {"time": "t", "event": "e", "switch": "s"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN, {"visits": {"score": "hamd17"}}, "no column 'hamd17'.*visits.score. Did you mean 'hamd'"),
        (CLEAN + "\n2,Drug,3,999\n", {}, r"column 'hamd' \(row 7: '999'\).*code for missing"),
        (CLEAN + "2,Drug,3,l8\n", {}, "row 6: 'l8'.*not a number"),
        (CLEAN + "2,Drug,0,21\n", {}, "row 2: '20', row 6: '21'.*duplicates"),
        (CLEAN + "2,Placebo,3,9\n", {"arm": "arm"}, "column 'arm'.*different values"),
        (CLEAN + "2,Drug,3,5,5\n", {}, "row 6: 5 fields"),
        (CLEAN + '2,Drug,"1,250",5\n', {}, "decimals or thousands"),
        (CLEAN + ",Drug,3,5\n", {}, "row 6.*needs an ID"),
        (CLEAN + "a1,Drug,0,5\nA1,Drug,1,5\n", {}, "letter case"),
        (CLEAN.replace("arm", "hamd"), {}, "2 columns named 'hamd'"),
        (CLEAN, {"arm": "arm", "control": "Placbo"}, "Did you mean 'Placebo'"),
        (CLEAN, {"visits": {"time_values": {0: 0, 2: 2}}}, "row 3: '1.5'.*not in time_values"),
        (CLEAN, {"visits": {"time_unit": "study_day"}}, "no day 0"),
        (CLEAN, {"visits": {"where": {"arm": "Drag"}}}, "never holds 'Drag'"),
        ("id,week,hamd,b\n1,0,20,21\n", {"visits": {"baseline": "b"}}, "differs from the baseline"),
        (
            "id,week,c,b\n1,1,-22,21\n",
            {"visits": {"baseline": "b", "score": None, "change": "c"}},
            "baseline plus change",
        ),
        (CLEAN.replace("Drug", "Médicament").encode("cp1252"), {}, "not UTF-8"),
        ("", {}, "is empty"),
        ("id,week,hamd\n", {}, "rows under its header"),
        (CLEAN, {"subjects": ("id\n002\n10\n", {})}, "row 2: '2'.*not in .*subjects.csv"),
        (CLEAN, {"relapse": ("id,t,e,s\n02,3,1,\n10,3,1,\n", RELAPSE)}, "row 2: '02'.*leading zeros"),
        (CLEAN, {"relapse": ("id,t,e,s\n2,3,2,\n", RELAPSE)}, "1 or yes for a relapse"),
        (CLEAN, {"relapse": ("id,t,e,s\n2,3,1,\n2,4,1,\n", RELAPSE)}, "different relapse records"),
        (
            "s,id,week,hamd\nA,2,0,9\nB,2,0,9\n",
            {"trial": "s", "relapse": ("id,t,e,w\n2,3,1,\n", RELAPSE | {"switch": "w"})},
            "several trials",
        ),
    ],
)
def test_a_refusal_names_the_cause(read, text, options, message):
    with pytest.raises(Refusal, match=message):
        read(text, **options)


cells = st.tuples(
    st.sampled_from(["1", "01", "b"]), st.sampled_from(["-1", "0", "2", ""]), st.sampled_from(["5", "9", "NA"])
)


@given(st.lists(cells, max_size=25), st.randoms())
def test_every_row_is_accounted_for_and_their_order_does_not_matter(read, table, random):
    def harmonised(table):
        return read("id,week,hamd\n" + "".join(",".join(row) + "\n" for row in table), {"duplicates": "mean"})

    table = [*table, ("b", "4", "7")]
    dataset, flow = harmonised(table)
    counts = flow.pivot_table("count", "unit", "status", "sum").reindex(columns=["read", "excluded", "used"]).fillna(0)
    assert (counts["read"] == counts["excluded"] + counts["used"]).all()
    assert counts.loc["rows", ["read", "used"]].tolist() == [len(table), len(dataset.visits)]
    assert rows(harmonised(random.sample(table, len(table)))[0]) == rows(dataset)


def test_visits_go_to_the_nearest_scheduled_week():
    weeks = {1: [0, 0.3, 3, 4.4, 9.5], 2: [1.8, 2.1, 7.1]}
    times = np.concatenate(list(weeks.values()))
    found = on_schedule(Courses.from_rows([1] * 5 + [2] * 3, times, times), [0, 2, 4, 8], 1)
    assert list(zip(found.patient, found.weeks, found.scores, strict=True)) == [
        (0, 0, 0),
        (0, 4, 4.4),
        (1, 2, 2.1),
        (1, 8, 7.1),
    ]
    assert on_schedule(Courses.from_rows([1], [3], [9]), [0, 2, 4], 1).weeks.tolist() == [4]
