import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from moodcourse.reporting import formats
from moodcourse.reporting.tables import read_table, write_table


@given(labels=st.lists(st.text("=+-@'1.NA,\" ", min_size=1, max_size=5), min_size=1), number=st.floats(-1e9, 1e9))
def test_tables_come_back_as_they_were_written(tmp_path_factory, labels, number):
    table, path = pd.DataFrame({"arm": labels, "value_of": number}), tmp_path_factory.mktemp("table") / "table.csv"
    write_table(table, path)
    pd.testing.assert_frame_equal(read_table(path), table, check_exact=True)


def test_a_spreadsheet_finds_no_formula(tmp_path):
    write_table(pd.DataFrame({"arm": ["=1+1", "@SUM(A1)", "+CBT", "-1", "drug"]}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text().split() == ["arm", "'=1+1", "'@SUM(A1)", "'+CBT", "-1", "drug"]


def test_numbers_are_printed_as_a_journal_would():
    assert [formats.p_value(p) for p in (0.0004, 0.0449, 0.51, float("nan"))] == ["<0.001", "0.045", "0.51", "–"]
    assert formats.interval(-0.001, -1.234, 1234.5) == "0.00 (−1.23 to 1,234.50)"
    assert formats.listing([1, 2, 3]) == "1, 2 and 3"
