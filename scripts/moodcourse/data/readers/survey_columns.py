"""Read every column of a survey's file, and note what would make each unsafe to compute with."""

import numpy as np
import pandas as pd

from moodcourse.arrays import Floats
from moodcourse.cells import YES_NO, as_text
from moodcourse.config.files import FileConfig
from moodcourse.data.readers.source import Source
from moodcourse.errors import Refusal

# What surveys write for "refused", "don't know" and "not asked".
_NEGATIVE_CODES = [-1, -7, -8, -9, -77, -88, -97, -98, -99, -999]
_SHORT_CODES = [7, 8, 9]
_LONG_CODES = [77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 7777, 8888, 9997, 9998, 9999, 77777, 99999]
_LONGEST_ANSWER_SCALE = 5


def read_variables(source: Source, file: FileConfig, names: list[str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """Numbers where a column holds nothing else, otherwise labels; and the fault of each column that has one."""
    columns, faults = {}, {}
    for name in names:
        try:
            columns[name] = source.numbers(name, "Correct it, list it under missing, or compare it with quoted text.")
            if name not in file.missing:
                _refuse_undeclared_codes(source, name, columns[name])
        except Refusal as fault:
            if name not in columns:
                columns[name] = source.labels(name)
                if all(label.casefold() in YES_NO for label in columns[name].dropna().unique()):
                    continue
            faults[name] = str(fault)
    return pd.DataFrame(columns, index=source.rows), faults


def likely_missing_codes(values: Floats) -> Floats:
    """The customary codes for no answer that stand apart from a column's other values."""
    distinct = np.unique(values[~np.isnan(values)])
    if (distinct % 1).any():
        ordinary = distinct[~np.isin(distinct, _NEGATIVE_CODES + _LONG_CODES)]
    else:
        ordinary = distinct[~np.isin(distinct, _NEGATIVE_CODES + _SHORT_CODES + _LONG_CODES)]
    if not len(ordinary):
        return ordinary
    return distinct[
        (np.isin(distinct, _NEGATIVE_CODES) & (ordinary[0] >= 0))
        | (np.isin(distinct, _SHORT_CODES) & (ordinary[-1] <= _LONGEST_ANSWER_SCALE) & ~np.isin(distinct, ordinary))
        | (np.isin(distinct, _LONG_CODES) & (distinct > 2.5 * ordinary[-1]))
    ]


def _refuse_undeclared_codes(source: Source, name: str, values: pd.Series) -> None:
    if len(codes := likely_missing_codes(values.to_numpy())):
        listed = ", ".join(map(as_text, codes))
        source.refuse_any(
            name,
            values.isin(codes),
            f"these look like codes for no answer. Under subjects.missing, write {name}: [{listed}] if they are, "
            f"or {name}: [] if they are real values.",
        )
