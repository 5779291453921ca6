"""Files as other programs export them."""

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from moodcourse.data import limits
from moodcourse.errors import Refusal
from support.harmonised import assert_accounted, excluded, rows

VISITS = [["1", 0, 20], ["1", 2, 12], ["2", 0, 24], ["2", 2, 18]]
TABLE = pd.DataFrame(VISITS, columns=["id", "week", "hamd"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("site", ["Zürich", "é", "Århus – Nord", "5\u00a0µg €", "SÃO JOÃO", "≥ 65", "±½°"])
def test_excel_s_text_exports_need_no_key(read, encoding, site):
    site = site.encode(encoding, "replace").decode(encoding)
    text = TABLE.assign(Größe=site).to_csv(index=False, sep="\t" if encoding == "utf-16" else ";")
    dataset, _ = read(text.replace("\n", "\r\n").encode(encoding), covariates="Größe")
    assert rows(dataset) == VISITS
    assert set(dataset.subjects["Größe"]) == {site.replace("\u00a0", " ")}


def test_a_very_large_file_must_name_an_encoding_other_than_utf_8(read, monkeypatch):
    monkeypatch.setattr(limits, "UNKNOWN_ENCODING_BYTES", 10)
    content = TABLE.assign(site="Köln").to_csv().encode("cp1252")
    with pytest.raises(Refusal, match=r"not UTF-8.*encoding"):
        read(content)
    assert rows(read(content, {"encoding": "cp1252"})[0]) == VISITS


@pytest.mark.parametrize("encoding", ["latin1", "latin-1", "Latin_1", "iso-8859-1", "windows-1252"])
def test_a_sas_file_takes_any_spelling_of_its_encoding(read, tmp_path, encoding):
    pyreadstat.write_xport(TABLE.assign(site="K_ln"), str(path := tmp_path / "t.xpt"))
    path.write_bytes(path.read_bytes().replace(b"K_ln", "Köln".encode("latin1")))
    assert set(read("", {"path": str(path), "encoding": encoding}, covariates="site")[0].subjects["site"]) == {"Köln"}


@pytest.mark.parametrize(
    ("kind", "form", "day", "steps"),
    [
        ("dta", "%tdDD/NN/CCYY", 23376, 1),
        ("dta", "%tc", 23376, 86_400_000),
        ("xpt", "MMDDYY10.", 23376, 1),
        ("xpt", "E8601DA10.", 23376, 1),
        ("xpt", "DATETIME20.", 23376, 86_400),
        ("sav", "EDATE10", 161151, 86_400),
    ],
)
def test_a_column_s_format_makes_it_dates(read, tmp_path, kind, form, day, steps):
    """`day` is 1 January 2024 in the format's own count."""
    table = TABLE.assign(seen=(day + 7.0 * TABLE["week"]) * steps, dosed="2024-01-01")
    write = getattr(pyreadstat, f"write_{kind.replace('xpt', 'xport')}")
    write(table, path := str(tmp_path / f"t.{kind}"), variable_format={"seen": form})
    assert rows(read("", {"path": path, "time": "seen", "start": "dosed"})[0]) == VISITS


def test_a_stata_date_in_single_precision_is_read(read, tmp_path):
    table = TABLE.assign(seen=(23376 + 7 * TABLE["week"]).astype("float32"))
    table.to_stata(path := tmp_path / "t.dta", write_index=False)
    assert path.read_bytes().count(b"%9.0g") == 1
    path.write_bytes(path.read_bytes().replace(b"%9.0g", b"%td\0\0"))
    assert rows(read("", {"path": str(path), "time": "seen", "start": "first_visit"})[0]) == VISITS


def test_a_merged_cell_holds_its_value_in_all_its_rows(read, tmp_path):
    TABLE.to_excel(path := tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    book = openpyxl.load_workbook(path)
    book.active["B1"] = "Scores"
    for cells in ("B1:D2", "B4:B5", "B6:B7"):
        book.active.merge_cells(cells)
    book.save(path)
    assert rows(read("", {"path": str(path)})[0]) == VISITS


def test_a_workbook_named_csv_is_called_a_workbook(read, tmp_path):
    TABLE.to_excel(tmp_path / "t.xlsx")
    with pytest.raises(Refusal, match=r"is a workbook.*rename it to end in .xlsx"):
        read((tmp_path / "t.xlsx").read_bytes())


def test_both_of_qualtrics_extra_header_rows_are_left_out(read):
    extra = [["Your code", "Which week?", "Total"], [f'{{"ImportId":"QID{at}"}}' for at in range(3)]]
    dataset, flow = read(pd.DataFrame(extra + VISITS, columns=TABLE.columns).to_csv(index=False))
    assert rows(dataset) == VISITS
    assert excluded(flow) == {"descriptions under the header": 2}
    assert_accounted(flow)


@pytest.mark.parametrize(
    "text", ["1 20 12\n2 24 18\n", "   1  20.000   12 \r\n\r\n   2  24.000   18\r\n", "1,20,12\n2,24,18"]
)
def test_a_file_without_a_header_takes_its_names_from_the_config(read, text):
    layout = {"time": None, "score": None, "wide": {"a": 0, "b": 2}}
    with pytest.raises(Refusal, match="under the key columns"):
        read(text, layout)
    with pytest.raises(Refusal, match="row 1: 3 fields, but the key columns has 4"):
        read(text, layout | {"columns": ["id", "a", "b", "c"]})
    assert rows(read(text, layout | {"columns": ["id", "a", "b"]})[0]) == VISITS


def test_spaces_may_part_the_fields_under_a_header(read):
    dataset, _ = read(TABLE.assign(arm='"Usual care"').to_string(index=False), arm="arm")
    assert (rows(dataset), set(dataset.subjects["arm"])) == (VISITS, {"Usual care"})


@pytest.mark.parametrize(("large", "small"), [("7,466.83", "1.5"), ("7.466,83", "1,5"), ("7\u00a0466,83", "1,5")])
def test_thousands_may_be_marked_where_decimals_leave_no_doubt(read, large, small):
    text = f'id,week,hamd,pay\n1,0,20,"{large}"\n2,0,20,"{small}"\n'
    assert read(text, covariates="pay")[0].subjects["pay"].tolist() == [7466.83, 1.5]
    with pytest.raises(Refusal, match=r"decimals or thousands|not a number"):
        read(text + f'3,0,20,"{large[:5]}"\n', covariates="pay")


@pytest.mark.parametrize("sites", [["A"] * 9 + ["É"], ["Ñ", "€"], ["ÅÄÖ", "½", "€"]])
def test_utf_8_is_never_taken_for_cp1252(read, sites):
    text = "id,site,week,hamd\n" + "".join(f"{at},{site},0,20\n" for at, site in enumerate(sites * 100))
    assert set(read(text, covariates="site")[0].subjects["site"]) == set(sites)
