"""Which row is the baseline, which rows were observed, and what the times mean."""

from datetime import date

import pandas as pd
import pytest

from moodcourse.cli.drafting.draft import draft_config
from moodcourse.data.dataset import Dataset
from moodcourse.data.readers.times import weeks_in_labels
from moodcourse.errors import Refusal
from support.harmonised import assert_accounted, excluded, rows

WIDE = {"time": None, "score": None}


@pytest.mark.parametrize("flag", ["QSLOBXFL", "RSLOBXFL", "QSBLFL"])
def test_the_last_score_before_exposure_is_the_baseline(read, flag):
    dataset, _ = read(f"id,QSDY,hamd,{flag}\n1,-2,28,Y\n1,1,12,\n1,8,14,\n", {"time": "QSDY"})
    assert rows(dataset) == [["1", 0, 28], ["1", 1, 14]]


def test_the_analysis_baseline_outranks_the_other_flags(read):
    assert rows(read("id,week,hamd,QSLOBXFL,ABLFL\n1,-1,28,,Y\n1,0,24,Y,\n")[0]) == [["1", 0, 28]]


PHASES = "id,week,hamd,BASETYPE,ABLFL\n1,0,27,ACUTE,Y\n1,10,6,ACUTE,\n1,10,6,MAINTENANCE,Y\n1,13,8,MAINTENANCE,\n"


def test_two_phases_are_refused_until_one_is_chosen(read):
    with pytest.raises(Refusal, match=r"several kinds of baseline.*where: \{BASETYPE"):
        read(PHASES, {"duplicates": "last"})
    with pytest.raises(Refusal, match="baselines flagged at different times"):
        read(PHASES.replace("BASETYPE", "phase"), {"duplicates": "last"})
    assert rows(read(PHASES, {"where": {"BASETYPE": "acute"}})[0]) == [["1", 0, 27], ["1", 10, 6]]


def test_weeks_count_from_a_baseline_that_follows_a_lead_in(read):
    dataset, flow = read("id,ADY,hamd,ABLFL\n1,1,30,\n1,10,27,Y\n1,17,21,\n2,1,25,Y\n2,8,22,\n", {"time": "ADY"})
    assert rows(dataset) == [["1", 0, 27], ["1", 1, 21], ["2", 0, 25], ["2", 1, 22]]
    assert flow["count"][flow["reason"].str.contains("lead-in")].tolist() == [1]
    assert_accounted(flow)


def test_an_average_of_observed_scores_counts_once(read):
    text = "id,week,AVISIT,hamd,DTYPE,ANL01FL\n1,2.9,W3,14,,\n1,3.1,W3,16,,\n1,3,W3,15,AVERAGE,Y\n1,6,W6,15,LOCF,Y\n"
    assert rows(read(text, {"where": {"ANL01FL": "Y"}})[0]) == [["1", 3, 15]]
    dataset, flow = read(text + "2,3,W3,9,AVERAGE,Y\n")
    assert rows(dataset) == [["1", 2.9, 14], ["1", 3.1, 16], ["2", 3, 9]]
    assert excluded(flow) == {"imputed (DTYPE is set)": 1, "an average of rows that are used": 1}


@pytest.mark.parametrize("column", ["AENDY", "age", "time", "t", "Tag", "weekday"])
def test_a_column_that_is_not_known_to_hold_weeks_needs_its_unit(read, column):
    text = f"id,{column},hamd\n1,14,20\n"
    with pytest.raises(ValueError, match=f"'{column}' may not be in weeks. Set time_unit"):
        read(text, {"time": column})
    assert rows(read(text, {"time": column, "time_unit": "days"})[0]) == [["1", 2, 20]]


@pytest.mark.parametrize("column", ["Week", "studyweek", "weeks_since_day1", "WK", "visit_wk"])
def test_a_column_of_weeks_needs_no_unit(read, column):
    assert rows(read(f"id,{column},hamd\n1,14,20\n", {"time": column})[0]) == [["1", 14, 20]]


@pytest.mark.parametrize(
    "weeks",
    [
        {"Baseline": 0, "Week 6": 6, "Taper week 1": None},
        {"bdi_wk2": 2, "bdi_fu_wk2": None},
        {"Period 1 Week 2": None, "Period 2 Week 2": None},
        {"Visit 3 Week 1": 1, "Visit 4 Week 2": 2},
    ],
)
def test_a_label_from_another_phase_gives_no_week(weeks):
    assert weeks_in_labels(weeks) == weeks


def test_a_draft_leaves_the_week_of_another_phase_blank(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,visit,phq9\n1,week_6_arm_1,9\n1,extension_week_1_arm_1,7\n")
    assert "extension_week_1_arm_1: FILL_IN" in draft_config([str(path)])


def test_dates_that_a_spreadsheet_half_converted_are_refused(read, tmp_path):
    table = pd.DataFrame({"id": 1, "date": [date(2022, 7, 2), "14/02/2022"], "hamd": [20, 15]})
    table.to_excel(tmp_path / "t.xlsx")
    keys = {"time": "date", "start": "first_visit", "date_order": "dmy"}
    with pytest.raises(Refusal, match=r"'14/02/2022'.*swapped their day and month"):
        read("", keys | {"path": str(tmp_path / "t.xlsx")})
    with pytest.raises(Refusal, match="swapped their day and month"):
        Dataset.from_frame(table, scale="hamd17", subject="id", score="hamd", **keys)


def test_a_wide_file_may_give_each_patient_s_own_times(read):
    text = "id,a,b,c,tb,tc\n1,20,15,9,7,21\n2,24,18,,14,\n3,22,19,,,\n"
    layout = WIDE | {"wide": {"a": 0, "b": "tb", "c": "tc"}}
    with pytest.raises(ValueError, match="Set time_unit"):
        read(text, layout)
    dataset, flow = read(text, layout | {"time_unit": "days"})
    assert rows(dataset) == [["1", 0, 20], ["1", 1, 15], ["1", 3, 9], ["2", 0, 24], ["2", 2, 18], ["3", 0, 22]]
    assert excluded(flow) == {"no score": 2, "no time": 1}
    assert_accounted(flow)


@pytest.mark.parametrize("start", ["first_visit", "da"])
def test_a_wide_file_may_give_dates(read, start):
    layout = WIDE | {"wide": {"a": "da", "b": "db"}, "start": start}
    assert rows(read("id,a,b,da,db\n1,20,15,2024-01-01,2024-01-15\n", layout)[0]) == [["1", 0, 20], ["1", 2, 15]]
