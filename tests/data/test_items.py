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
