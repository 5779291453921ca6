"""Join a data set's files into one Dataset, accounting for every row and patient."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.files import FileConfig
from moodcourse.data.dataset import KEY, Dataset, Description
from moodcourse.data.flow import Flow
from moodcourse.data.items import item_names
from moodcourse.data.patients import attribute_columns, find_patients, read_attributes, read_keys, sorted_patients
from moodcourse.data.relapse import read_relapse, relapse_columns
from moodcourse.data.source import Source
from moodcourse.data.visits import BASELINE_FLAG, IMPUTED, exclude_imputed, read_visits, visit_columns
from moodcourse.errors import Refusal


def harmonise(name: str, described: DatasetConfig | Mapping[str, Any]) -> tuple[Dataset, pd.DataFrame]:
    """The harmonised data and their flow table."""
    config, flow = DatasetConfig.model_validate(described), Flow()

    def open_file(role: str, file: FileConfig, columns: dict[str, str], *optional: str) -> Source:
        if role == ("subjects" if config.subjects else "visits"):
            columns = columns | attribute_columns(config) | ({config.trial: "trial"} if config.trial else {})
        subject = {config.subject: "subject"} if config.subject else {}
        return Source(role, file, subject | columns, flow, [*optional, *filter(None, [config.trial])])

    scores = open_file("visits", config.visits, visit_columns(config.visits), IMPUTED, BASELINE_FLAG)
    exclude_imputed(scores, config.visits)
    register = open_file("subjects", config.subjects, {}) if config.subjects else scores
    register_keys = read_keys(register, config)
    patients = sorted_patients(register_keys)
    patient = find_patients(register, register_keys, patients, config)
    attributes = read_attributes(register, patient, config)
    control = register.find_label(config.arm, config.control, "control") if config.arm and config.control else None
    if config.subjects:
        register.exclude(patient.duplicated(), "exact duplicate")
        flow.record("subjects", "rows", "used", len(register.rows))
        patient = _match_to_register(scores, patients, config.subjects, config)

    visits = read_visits(scores, patient, config)
    if visits.empty:
        raise Refusal(f"{scores.path} has no row with both a time and a score. Check the columns in the config.")
    scored = pd.Index(visits["patient"].unique())
    _count_patients(flow, len(patients), visits, attributes.reindex(scored))

    def with_keys(frame: pd.DataFrame) -> pd.DataFrame:
        keys = patients.loc[frame["patient"], KEY].reset_index(drop=True)
        return keys.join(frame.drop(columns="patient").reset_index(drop=True))

    relapse = None
    if config.relapse:
        outcomes = open_file("relapse", config.relapse, relapse_columns(config.relapse))
        relapse = with_keys(read_relapse(outcomes, patients, scored, config.relapse, config))
    schedule, items = tuple(sorted(config.schedule)), item_names(len(config.visits.items))
    description = Description(name, config.rating_scale, control, schedule, config.window, config.simulated, items)
    subjects = patients.join(attributes).loc[scored].reset_index(drop=True)
    return Dataset(description, with_keys(visits), subjects, relapse), flow.table()


def _match_to_register(
    scores: Source, patients: pd.DataFrame, register: FileConfig, config: DatasetConfig
) -> pd.Series:
    keys = read_keys(scores, config)
    patient = find_patients(scores, keys, patients, config)
    unknown = patient < 0
    if register.where:
        # Those whom `where` left out are excluded; only an ID that the file never had is a fault.
        columns = {str(config.subject): "subject"} | ({config.trial: "trial"} if config.trial else {})
        whole = Source("subjects", register.model_copy(update={"where": {}}), columns, Flow())
        unknown = find_patients(scores, keys, sorted_patients(read_keys(whole, config)), config) < 0
    scores.refuse_any(
        str(config.subject),
        unknown & ~keys.duplicated(),
        f"these patients are not in {register.path}. Add them there, or spell IDs alike in both files, "
        "leading zeros included.",
    )
    scores.exclude(patient < 0, "patient left out by subjects.where")
    return patient[patient >= 0]


def _count_patients(flow: Flow, listed: int, visits: pd.DataFrame, attributes: pd.DataFrame) -> None:
    scored = len(attributes)
    flow.record("all", "patients", "read", listed)
    flow.record("all", "patients", "excluded", listed - scored, "no score at any visit")
    flow.record("all", "patients", "used", scored)
    flow.record("all", "patients", "noted", scored - np.sum(visits["week"] == 0), "no baseline")
    for name, absent in attributes.isna().sum().items():
        flow.record("all", "patients", "noted", absent, f"{name} is missing")
