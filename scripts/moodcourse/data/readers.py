"""Open a delimited or SAS file and return the wanted columns, indexed by row number."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from moodcourse.errors import Refusal, suggestion

DELIMITERS = (",", ";", "\t", "|")
HEADER_SEARCH_ROWS = 50


def read_columns(
    path: str,
    required: Mapping[str, str],
    optional: Iterable[str] = (),
    encoding: str | None = None,
    every_column: bool = False,
) -> pd.DataFrame:
    """Columns come back under the names asked for. `required` maps each to the config key that names it.

    Rows are numbered as the user sees them: by line in a text file, by observation in a SAS file.
    Text files give text, and `attrs["delimiter"]` says what separated it.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in _READERS:
        raise Refusal(f"{path}: cannot read '{suffix}' files. Save it as one of {', '.join(_READERS)}.")
    try:
        return _READERS[suffix](path, required, list(optional), encoding, every_column)
    except UnicodeError:
        raise Refusal(
            f"{path} is not {encoding or 'UTF-8'} text. Save it as UTF-8, or set this file's encoding "
            "(cp1252 for most files from Windows, utf-16 for 'Unicode text')."
        ) from None
    except OSError as error:
        raise Refusal(f"{path} cannot be opened: {error.strerror or error}.") from None


def _fold(name: str) -> str:
    return "".join(name.replace("_", " ").casefold().split())


def _positions(name: str, header: Sequence[str]) -> list[int]:
    exact = [position for position, found in enumerate(header) if found.strip() == name]
    return exact or [position for position, found in enumerate(header) if _fold(found) == _fold(name)]


def _locate(
    path: str, header: Sequence[str], required: Mapping[str, str], optional: Sequence[str], every_column: bool
) -> dict[str, int]:
    located = {}
    for name in [*required, *optional]:
        positions = _positions(name, header)
        if len(positions) > 1:
            raise Refusal(f"{path} has {len(positions)} columns named '{name}'. Rename all but one.")
        if positions:
            located[name] = positions[0]
        elif name in required:
            hint = suggestion(name, (found.strip() for found in header if found.strip()))
            raise Refusal(f"{path} has no column '{name}', which the config gives as {required[name]}. {hint}")
    if every_column:
        taken = set(located.values())
        others = [found.strip() for at, found in enumerate(header) if found.strip() and at not in taken]
        located |= _locate(path, header, {}, others, False)
    return located


def _find_header(path: str, required: Mapping[str, str], encoding: str) -> tuple[str, int, list[str]]:
    """The delimiter, line number and cells of the first row that holds most of the configured columns."""
    with Path(path).open(encoding=encoding, newline="") as file:
        lines = list(islice(file, HEADER_SEARCH_ROWS))
    candidates = []
    for delimiter in DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        candidates += [(delimiter, reader.line_num, cells) for cells in reader]
    if not any(cells for _, _, cells in candidates):
        raise Refusal(f"{path} is empty.")
    return max(
        candidates, key=lambda row: (sum(bool(_positions(name, row[2])) for name in required), len(row[2]) > 1, -row[1])
    )


def _read_delimited(
    path: str, required: Mapping[str, str], optional: Sequence[str], encoding: str | None, every_column: bool
) -> pd.DataFrame:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    encoding = encoding or "utf-8-sig"
    try:
        delimiter, header_line, header = _find_header(path, required, encoding)
    except csv.Error as error:
        raise Refusal(f"{path} is not a delimited text file: {error}.") from None
    located = _locate(path, header, required, optional, every_column)
    blank_lines, ragged = [], []

    def on_wrong_width(row: arrow_csv.InvalidRow) -> str:
        if row.text.replace(delimiter, "").strip():
            ragged.append(row)
            return "error"
        blank_lines.append(row.number)
        return "skip"

    names = [str(position) for position in range(len(header))]
    wanted = [names[position] for position in sorted(set(located.values()))]
    try:
        table = arrow_csv.read_csv(
            path,
            # One thread, because only then does a bad row know its number.
            arrow_csv.ReadOptions(use_threads=False, skip_rows=header_line, column_names=names, encoding=encoding),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_wrong_width,
            ),
            arrow_csv.ConvertOptions(
                include_columns=wanted, column_types=dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string()))
            ),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise Refusal(f"{path} has no readable rows under its header: {error}.") from None
        raise Refusal(
            f"{path}, row {ragged[0].number}: {ragged[0].actual_columns} fields, but the header has "
            f"{len(header)}. Remove notes from the table, and quote any value that holds {delimiter!r}."
        ) from None
    cells = table.to_pandas()
    frame = pd.DataFrame({name: cells[names[position]] for name, position in located.items()})
    lines = pd.RangeIndex(header_line + 1, header_line + 1 + len(frame) + len(blank_lines))
    frame.index = lines.difference(blank_lines)
    frame.attrs["delimiter"] = delimiter
    return frame


def _read_sas(
    path: str, required: Mapping[str, str], optional: Sequence[str], encoding: str | None, every_column: bool
) -> pd.DataFrame:
    import pyreadstat

    read = pyreadstat.read_xport if path.lower().endswith(".xpt") else pyreadstat.read_sas7bdat
    try:
        header = read(path, metadataonly=True, encoding=encoding)[1].column_names
        located = {name: header[at] for name, at in _locate(path, header, required, optional, every_column).items()}
        cells, _ = read(path, usecols=list(located.values()), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise Refusal(f"{path} cannot be read as a SAS file: {error}.") from None
    frame = pd.DataFrame({name: cells[found] for name, found in located.items()})
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


_READERS = {
    ".csv": _read_delimited,
    ".tsv": _read_delimited,
    ".txt": _read_delimited,
    ".sas7bdat": _read_sas,
    ".xpt": _read_sas,
}
