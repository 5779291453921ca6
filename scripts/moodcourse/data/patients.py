"""Who each row is about, and the facts that hold for a patient throughout: arm and covariates."""

import re

import numpy as np
import pandas as pd

from moodcourse.config.dataset import DatasetConfig
from moodcourse.data.cells import MISSING_NUMBERS, as_number, natural_key
from moodcourse.data.dataset import KEY
from moodcourse.data.source import Source

ONLY_TRIAL = "study"


def attribute_columns(config: DatasetConfig) -> dict[str, str]:
    return dict.fromkeys(config.covariates, "a covariate") | ({config.arm: "arm"} if config.arm else {})


def read_keys(source: Source, config: DatasetConfig) -> pd.DataFrame:
    """(trial, subject) of each row. The trial is None where this file has no trial column."""
    if config.subject:
        subjects = source.identifiers(config.subject)
    else:
        subjects = pd.Series(np.arange(1, len(source.rows) + 1).astype(str), index=source.rows, dtype=object)
    trials: pd.Series | str | None = ONLY_TRIAL
    if config.trial:
        trials = None
        if source.has(config.trial):
            source.refuse_any(config.trial, source.convert(config.trial, len, int) == 0, "every row needs a trial.")
            trials = source.labels(config.trial, missing=frozenset())
    return pd.DataFrame({"trial": trials, "subject": subjects})


def sorted_patients(keys: pd.DataFrame) -> pd.DataFrame:
    """Distinct patients by trial and ID in natural order, so that row order never matters."""
    return keys[KEY].drop_duplicates().sort_values(KEY, key=_natural_rank).reset_index(drop=True)


def find_patients(source: Source, keys: pd.DataFrame, patients: pd.DataFrame, config: DatasetConfig) -> pd.Series:
    """Position in `patients` of each row's patient, or -1."""
    if keys["trial"].notna().all():
        known, wanted = (
            pd.MultiIndex.from_arrays([frame["trial"].astype("category").map(str.casefold), frame["subject"]])
            for frame in (patients, keys)
        )
        return pd.Series(known.get_indexer(wanted), index=keys.index)
    repeated = patients["subject"].duplicated(keep=False)
    source.refuse_any(
        str(config.subject),
        keys["subject"].isin(patients["subject"][repeated]),
        f"these IDs occur in several trials, so this file needs the column '{config.trial}' too.",
    )
    position = pd.Series(patients.index[~repeated], index=patients["subject"][~repeated])
    return keys["subject"].map(position).fillna(-1).astype(int)


def one_per_patient(source: Source, column: str, values: pd.Series, patient: pd.Series) -> pd.Series:
    """The value that a patient's rows agree on, blanks aside."""
    stated = pd.DataFrame({"patient": patient, "value": values}).dropna().drop_duplicates()
    source.refuse_any(
        column,
        stated.sort_values("patient", kind="stable")["patient"].duplicated(keep=False),
        "one patient has different values. Correct them or, if the file pools trials that reuse IDs, "
        "name the trial column with the key trial.",
    )
    return stated.set_index("patient")["value"]


def read_attributes(source: Source, patient: pd.Series, config: DatasetConfig) -> pd.DataFrame:
    """Arm and covariates, indexed by patient."""
    attributes = {}
    if config.arm:
        attributes["arm"] = one_per_patient(source, config.arm, source.labels(config.arm), patient)
    for name in config.covariates:
        values = _read_covariate(source, name, name in config.categorical)
        attributes[name] = one_per_patient(source, name, values, patient)
    return pd.DataFrame(attributes)


def _read_covariate(source: Source, column: str, categorical: bool) -> pd.Series:
    written = source.written(column)
    mostly_numbers = 2 * sum(as_number(text) is not None for text in written) > len(written)
    padded_codes = any(re.fullmatch(r"0\d+", text) for text in written)
    if categorical or padded_codes or not mostly_numbers:
        return source.labels(column, MISSING_NUMBERS)
    return source.numbers(column, "Correct it, list it under missing, or list the column under categorical.")


def _natural_rank(texts: pd.Series) -> pd.Series:
    return texts.map({text: rank for rank, text in enumerate(sorted(texts.unique(), key=natural_key))})
