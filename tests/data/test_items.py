import numpy as np
import pandas as pd
import pytest

from moodcourse.config.scales import ITEM_MAXIMA, SCALES
from moodcourse.data.dataset import Dataset
from moodcourse.errors import Refusal
from support.harmonised import assert_accounted, excluded, rows

OWN = {"min": 0, "max": 8}
ITEMS = {
    "score": None,
    "items": ["a", "b", "c"],
    "items_from": 1,
    "item_max": {"a": 5, "b": 3, "c": 3},
    "reversed": "b",
}
TEXT = "id,week,a,b,c,sum\n1,0,5,1,2,7\n1,2,1,3,1,0\n1,4,3,,2,3\n1,6,,,,0\n"


def test_items_are_recoded_and_a_total_needs_them_all(read, tmp_path):
    dataset, flow = read(TEXT, ITEMS | {"score": "sum"}, scale=OWN)
    dataset.save(tmp_path)
    dataset = Dataset.load(tmp_path)
    assert rows(dataset) == [["1", 0, 7], ["1", 2, 0]]
    assert dataset.visits[list(dataset.description.items)].to_numpy().tolist() == [[4, 2, 1], [0, 0, 0]]
    assert excluded(flow) == {"no score, or too few items": 2}


def test_prorating_scales_by_the_range_that_was_answered(read):
    assert rows(read(TEXT, ITEMS | {"prorate": 2}, scale=OWN)[0]) == [["1", 0, 7], ["1", 2, 0], ["1", 4, 4]]


def _one_visit(read, scale, answers):
    names = [f"q{number}" for number in range(len(answers))]
    text = f"id,week,{','.join(names)}\n1,0,{','.join(map(str, answers))}\n"
    return read(text, {"score": None, "items": names}, scale=scale)[0].visits["score"].item()


@pytest.mark.parametrize("scale", SCALES)
def test_the_worst_answers_give_the_top_of_each_scale(read, scale):
    assert _one_visit(read, scale, ITEM_MAXIMA[SCALES[scale].name]) == SCALES[scale].maximum


def test_qids_takes_the_worst_item_of_each_domain(read):
    assert _one_visit(read, "qids16", [1, 2, 0, 1, 3, 1, "", "", 2, 1, 0, 1, 0, 1, 2, 1]) == 2 + 3 + 2 + 3 + 2


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        (TEXT.replace("2,7", "2,6"), {"score": "sum"}, r"column 'sum' \(row 2: '6'\).*differs from the total"),
        (TEXT.replace("5,1,2", "5,9,2"), {}, r"column 'b' \(row 2: '9'\).*1 to 3.*code for missing"),
        (TEXT.replace("5,1,2", "0,1,2"), {}, "row 2: '0'.*items_from"),
        (TEXT + "1,0,4,1,3,7\n", {}, "conflicting duplicates: 1"),
    ],
)
def test_faulty_items_are_refused(read, text, changes, message):
    with pytest.raises(Refusal, match=message):
        read(text, ITEMS | changes, scale=OWN)


def test_one_row_per_item_gives_the_same_as_one_column_per_item(read):
    long = pd.DataFrame([line.split(",") for line in TEXT.split()[1:]], columns=TEXT.split()[0].split(","))
    long = long.melt(["id", "week"], var_name="QSTESTCD").sample(frac=1, random_state=1)
    long = pd.concat([long, long.query("value != ''")[:1], long[:1].assign(QSTESTCD="CGI")])
    long["QSSTAT"] = np.where(long["value"] == "", "NOT DONE", "")
    layout = ITEMS | {"parameter": "QSTESTCD", "score": "value", "total": "sum"}
    dataset, flow = read(long.to_csv(index=False), layout, scale=OWN)
    pd.testing.assert_frame_equal(dataset.visits, read(TEXT, ITEMS, scale=OWN)[0].visits)
    assert excluded(flow)["exact duplicate"] == 1
    assert_accounted(flow)
    with pytest.raises(Refusal, match=r"'6'\).*differs from the total"):
        read(long.replace({"value": {"7": "6"}}).to_csv(index=False), layout, scale=OWN)
    with pytest.raises(Refusal, match="never holds 'c'"):
        read(long.query("QSTESTCD != 'c'").to_csv(index=False), layout, scale=OWN)


def _notes(flow):
    return flow[(flow["status"] == "noted") & (flow["source"] == "visits")].set_index("reason")["count"].to_dict()


@pytest.mark.parametrize(
    ("scale", "count", "code", "advice", "recode", "score"),
    [("hamd17", 17, 3, "not assessed", {3: 0}, 16), ("bdi2", 21, 6, "1a, 1b", {6: 3}, 23)],
)
def test_item_max_cannot_turn_a_code_of_a_named_scale_into_a_score(read, scale, count, code, advice, recode, score):
    names = [f"q{number}" for number in range(1, count + 1)]
    text = pd.DataFrame({"id": [1], "week": 0} | dict.fromkeys(names, 1) | {"q16": code}).to_csv()
    layout = {"score": None, "items": names, "item_max": {"q16": code}}
    with pytest.raises(Refusal, match=f"{advice}.*recode: .q16"):
        read(text, layout, scale=scale)
    assert rows(read(text, layout | {"recode": {"q16": recode}}, scale=scale)[0]) == [["1", 0, score]]


PARTS = pd.DataFrame({"id": 1, "week": [0, 1, 2], "i1": [4, 3, 2], "i2a": [2, None, 1], "i2b": [None, 1, 9]})
BY_ROW = PARTS.melt(["id", "week"], var_name="code").to_csv()


def test_an_item_may_be_rated_on_either_of_two_parts(read):
    layout = {"items": ["i1", ["i2a", "i2b"]], "item_max": 4, "recode": {"i2b": {9: ""}}}
    by_column, _ = read(PARTS.to_csv(), layout | {"score": None}, scale=OWN)
    by_row, _ = read(BY_ROW, layout | {"parameter": "code", "score": "value"}, scale=OWN)
    assert by_column.visits[["score", "item_2"]].to_numpy().tolist() == [[6, 2], [4, 1], [3, 1]]
    pd.testing.assert_frame_equal(by_row.visits, by_column.visits)


def test_a_part_that_is_not_listed_does_not_cost_visits_unseen(read):
    layout = {"items": ["i1", "i2a"], "item_max": 4}
    with pytest.raises(Refusal, match=r"\(row 9: 'i2b'\).*List both as one item"):
        read(BY_ROW, layout | {"parameter": "code", "score": "value"}, scale=OWN)
    _, flow = read(PARTS.assign(hamd=[6, 4, 3]).to_csv(), layout, scale=OWN)
    assert _notes(flow) == {"item 2 (i2a) is missing, so the file's total is not used": 1}


def test_answers_in_words_are_recoded_in_files_and_frames(read):
    table = pd.DataFrame({"id": 1, "week": [0, 2], "a": ["Often", "never"], "b": ["Always", "Often"]})
    layout = {"score": None, "items": ["a", "b"], "item_max": 4}
    with pytest.raises(Refusal, match=r"not a number.*recode"):
        read(table.to_csv(), layout, scale=OWN)
    layout["recode"] = {"items": {"Never": 0, "Often": 2, "Always": 4}, "b": {"Often": 3}}
    assert rows(read(table.to_csv(), layout, scale=OWN)[0]) == [["1", 0, 6], ["1", 2, 3]]
    assert rows(Dataset.from_frame(table, scale=OWN, subject="id", time="week", **layout)) == [["1", 0, 6], ["1", 2, 3]]


def test_items_that_run_against_the_rest_and_fractions_are_noted(read):
    rng = np.random.default_rng(4)
    table = pd.DataFrame(rng.binomial(3, rng.uniform(size=(80, 1)), (80, 7)), columns=list("abcdefg"), dtype=float)
    table["c"] = 3 - table["c"]
    table.loc[:1, "a"] = 1.4
    text = table.assign(week=0).to_csv(index_label="id")
    layout = {"score": None, "items": list("abcdefg")}
    fractions = {"an item is not a whole number, as if imputed, and is used as it is": 2}
    r = table["c"].corr(table.drop(columns="c").sum(axis="columns"))
    against = {f"item 3 (c) runs against the other items (r = {r:.2f}): check the key reversed": 80}
    assert _notes(read(text, layout, scale="GAD-7")[1]) == fractions | against
    assert _notes(read(text, layout | {"reversed": "c"}, scale="GAD-7")[1]) == fractions
