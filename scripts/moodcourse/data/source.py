"""One input file with its filters applied, read column by column as IDs, labels or numbers."""

import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from moodcourse.config.files import FileConfig, TimeUnit
from moodcourse.data.cells import MISSING_LABELS, MISSING_NUMBERS, as_number, as_text, code_key, natural_key
from moodcourse.data.flow import Flow
from moodcourse.data.readers import read_columns
from moodcourse.errors import Refusal, first_few, suggestion

DAYS_IN = {"days": 1, "study_day": 1, "months": 365.25 / 12, "years": 365.25}


class Source:
    """Rows are dropped only through `exclude`, so the flow table accounts for all of them."""

    def __init__(
        self,
        role: str,
        config: FileConfig,
        columns: Mapping[str, str],
        flow: Flow,
        optional: Iterable[str] = (),
        every_column: bool = False,
    ) -> None:
        """`columns` maps each required column to the config key that names it."""
        self.role, self.path, self.flow = role, config.path, flow
        filters = dict.fromkeys(config.where, f"{role}.where") | dict.fromkeys(config.missing, f"{role}.missing")
        raw = read_columns(config.path, filters | dict(columns), optional, config.encoding, every_column)
        self._delimiter = raw.attrs.get("delimiter")
        self._cells = pd.DataFrame({name: _clean(raw[name], config.missing.get(name, [])) for name in raw})
        flow.record(role, "rows", "read", len(raw))
        self.exclude((self._cells == "").all(axis="columns"), "empty in every configured column")
        if self._cells.empty:
            raise Refusal(f"{self.path} has no rows under its header.")
        for column, values in config.where.items():
            self._keep_where(column, values)

    @property
    def rows(self) -> pd.Index:
        return self._cells.index

    @property
    def columns(self) -> list[str]:
        """Those asked for, as they were spelt; with `every_column`, the others too, as the file spells them."""
        return list(self._cells.columns)

    def has(self, column: str) -> bool:
        return column in self._cells

    def exclude(self, unwanted: pd.Series, reason: str) -> None:
        self._cells = self.flow.exclude(self.role, "rows", self._cells, unwanted, reason)

    def refuse_any(self, column: str, faulty: pd.Series, fault: str) -> None:
        """Refuse the file if any row is faulty, quoting the first few."""
        if faulty.any():
            cells = self._cells.loc[faulty.index[faulty].unique(), column]
            rows = first_few(f"row {row}: '{cell}'" for row, cell in cells.items())
            raise Refusal(f"{self.path}, column '{column}' ({rows}): {fault}")

    def convert(self, column: str, meaning: Callable[[str], object], dtype: type = object) -> pd.Series:
        """Apply a function once to each distinct cell."""
        cells = self._cells[column].cat.remove_unused_categories()
        values: np.ndarray = np.array([meaning(text) for text in cells.cat.categories], dtype=dtype)
        return pd.Series(values[cells.cat.codes], index=self.rows)

    def identifiers(self, column: str) -> pd.Series:
        """IDs are text: '001', '01' and 'NA' are three patients."""
        self.refuse_any(column, self._cells[column] == "", "every row needs an ID here.")
        distinct = pd.Series(self._cells[column].unique(), dtype=object)
        clashing = distinct[distinct.str.casefold().duplicated(keep=False)]
        self.refuse_any(
            column,
            self._cells[column].isin(clashing) & ~self._cells[column].duplicated(),
            "these IDs differ only in letter case. Spell each one way.",
        )
        return self.convert(column, str)

    def labels(self, column: str, missing: frozenset[str] = MISSING_LABELS) -> pd.Series:
        """Labels that differ only in letter case take their commonest spelling. Missing ones are None."""
        counts = self._cells[column].value_counts()
        spelling: dict[str, str] = {}
        for text in sorted(counts.index, key=lambda text: (-counts[text], text)):
            spelling.setdefault(text.casefold(), text)
        return self.convert(column, lambda text: None if text.casefold() in missing else spelling[text.casefold()])

    def find_label(self, column: str, wanted: str, key: str) -> str:
        """The spelling in the file of a label that the config gives under `key`."""
        present = sorted(self.labels(column).dropna().unique(), key=natural_key)
        for label in present:
            if code_key(label) == code_key(wanted):
                return label
        raise Refusal(
            f"{self.path}, column '{column}' never holds '{wanted}', which the config gives as {key}. "
            + suggestion(wanted, present)
        )

    def written(self, column: str) -> list[str]:
        """The distinct cells that are not a way of writing a missing number."""
        return [text for text in self._cells[column].unique() if text.casefold() not in MISSING_NUMBERS]

    def numbers(self, column: str, remedy: str = "Correct it, or list it under missing.") -> pd.Series:
        written, cells = self.written(column), self._cells[column]
        self.refuse_any(
            column, cells.isin([text for text in written if as_number(text) is None]), f"not a number. {remedy}"
        )
        commas = [text for text in written if "," in text]
        maybe_thousands = self._delimiter != ";" and all(re.search(r"[1-9]\d*,\d{3}$", text) for text in commas)
        if maybe_thousands or any("." in text for text in written):
            self.refuse_any(
                column,
                cells.isin(commas),
                "the comma could mark decimals or thousands. Use one decimal mark and no thousands separator.",
            )
        return self.convert(column, as_number, float)

    def _keep_where(self, column: str, values: list[str]) -> None:
        keys = {code_key(value) for value in values}
        wanted = self.convert(column, lambda text: code_key(text) in keys, bool)
        if not wanted.any():
            self.find_label(column, values[0], f"{self.role}.where")
        self.exclude(~wanted, f"{column} is not {' or '.join(values)}")


def to_weeks(times: pd.Series, unit: TimeUnit) -> pd.Series:
    if unit == "weeks":
        return times
    days = times.where(times <= 0, times - 1) if unit == "study_day" else times
    return days * DAYS_IN[unit] / 7


def _clean(column: pd.Series, missing_codes: list[str]) -> pd.Series:
    """Cells as tidy text, with blanks for the declared missing codes."""
    codes, distinct = pd.factorize(column)
    keys = {code_key(code) for code in missing_codes}
    texts = ["" if keys and code_key(text) in keys else text for text in map(as_text, distinct)]
    # An absent cell has code -1, which picks the blank at the end.
    recoded, categories = pd.factorize(np.array([*texts, ""], dtype=object))
    return pd.Series(pd.Categorical.from_codes(recoded[codes], categories), index=column.index)
