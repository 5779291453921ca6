"""Read text files whose fields are separated by commas, semicolons, tabs or bars."""

import csv
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from moodcourse.config.files import FileConfig
from moodcourse.data import limits
from moodcourse.data.frames import as_categories
from moodcourse.data.readers.header import HEADER_SEARCH_ROWS, Wanted
from moodcourse.errors import Refusal

DELIMITERS = (",", ";", "\t", "|")
BLOCK_BYTES = 2**24


def read_delimited(path: str, wanted: Wanted, config: FileConfig) -> pd.DataFrame:
    encoding = config.encoding or "utf-8-sig"
    with Path(path).open(encoding=encoding, newline="") as file:
        top = list(islice(file, HEADER_SEARCH_ROWS))
        delimiter, header_line, header = _find_header(path, top, wanted)
        located = wanted.locate(path, header)
        lines = len(top) - header_line + sum(1 for _ in islice(file, limits.ROWS + 1))
    limits.refuse_many_rows(path, lines)
    if not lines:
        raise Refusal(f"{path} has no rows under its header.")
    blank_rows, ragged = [], []

    def on_wrong_width(row: arrow_csv.InvalidRow) -> str:
        if row.text.replace(delimiter, "").strip(" \t\r\n\x1a"):
            ragged.append(row)
            return "error"
        blank_rows.append(row.number)
        return "skip"

    names = [str(position) for position in range(len(header))]
    included = [names[position] for position in sorted(set(located.values()))]
    try:
        table = arrow_csv.read_csv(
            path,
            # One thread, because only then does a bad row know its number.
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=BLOCK_BYTES,
                skip_rows=header_line,
                column_names=names,
                encoding=config.encoding or "utf8",
            ),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_wrong_width,
            ),
            arrow_csv.ConvertOptions(include_columns=included, column_types=dict.fromkeys(included, pa.string())),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise Refusal(f"{path} has no readable rows under its header: {error}.") from None
        raise Refusal(
            f"{path}, row {ragged[0].number}: {ragged[0].actual_columns} fields, but the header has {len(header)}. "
            f"Remove notes from the table, close every quote, and quote any value that holds {delimiter!r}."
        ) from None
    rows = pd.RangeIndex(header_line + 1, header_line + 1 + len(table) + len(blank_rows))
    if len(rows) < lines:
        _refuse_open_quote(path, encoding, delimiter, header_line)
    cells = pd.DataFrame({name: as_categories(table[name]) for name in included}, rows.difference(blank_rows))
    cells = cells.reindex(rows)
    frame = pd.DataFrame({name: cells[names[position]] for name, position in located.items()})
    frame.attrs["delimiter"] = delimiter
    return frame


def _find_header(path: str, lines: list[str], wanted: Wanted) -> tuple[str, int, list[str]]:
    """The delimiter, and the header's line number and cells."""
    candidates = []
    try:
        for delimiter in DELIMITERS:
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            candidates += [(delimiter, reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise Refusal(f"{path} is not a delimited text file: {error}.") from None
    if not candidates:
        raise Refusal(f"{path} is empty.")
    return max(candidates, key=lambda row: (wanted.likeness(row[2]), -row[1]))


def _refuse_open_quote(path: str, encoding: str, delimiter: str, header_line: int) -> None:
    """A value may span lines, but a quote that is never closed would swallow the rows after it."""
    with Path(path).open(encoding=encoding, newline="") as file:
        reader = csv.reader(islice(file, header_line, None), delimiter=delimiter, strict=True)
        complete = 0
        try:
            for _ in reader:
                complete = reader.line_num
        except csv.Error:
            raise Refusal(
                f"{path}, line {header_line + complete + 1}: a quote is opened and not closed. Close it or remove it."
            ) from None
