"""Apply any method's frozen model to a data set that a config describes."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from moodcourse.config.cohorts import CohortConfig
from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.project import METHODS, load_config
from moodcourse.config.survey import SurveyConfig
from moodcourse.config.text import read_config
from moodcourse.data.dataset import Dataset
from moodcourse.data.harmonise import harmonise
from moodcourse.data.survey import Survey
from moodcourse.data.survey_reader import harmonise_survey
from moodcourse.errors import Refusal, suggestion
from moodcourse.reporting.stored import read_json, read_model


def predict_from_config(
    model: str | Path, config: str | Path, dataset: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The predictions, and the flow of the rows that were read for them."""
    method = _method_of(model)
    data, flow = _read_dataset(config, dataset)
    if isinstance(data, Survey) and method != "subtypes":
        raise Refusal(f"A {method} model needs scores over time, but '{data.description.name}' has no key visits.")
    try:
        return import_module(f"moodcourse.analyses.{method}.predict").predict(model, data), flow
    except KeyError as error:
        if f'"{error.args[0]}"' in Path(model).read_text("utf-8"):
            raise
        raise Refusal(f"{model} has no entry {error}. Use the file as the workflow wrote it.") from None


def _method_of(model: str | Path) -> str:
    try:
        stored = read_json(model)
    except OSError as error:
        raise Refusal(f"{model} cannot be opened: {error.strerror}.") from None
    except ValueError as error:
        raise Refusal(f"{model} is not a model.json as the workflow wrote it: {error}.") from None
    if not isinstance(stored, dict) or "method" not in stored:
        raise Refusal(f"{model} names no method, so it is not a model. Use results/analyses/NAME/model.json.")
    method = stored["method"]
    read_model(method, model)
    if method not in METHODS:
        raise Refusal(f"{model} holds a model of the unknown method '{method}'. {suggestion(str(method), METHODS)}")
    return str(method)


def _read_dataset(config: str | Path, name: str | None) -> tuple[Dataset | Survey, pd.DataFrame]:
    """Only this data set is checked, so the config's other files need not be at hand."""
    datasets = read_config(config).get("datasets")
    if not isinstance(datasets, dict) or not datasets:
        raise Refusal(f"{config} lists no datasets. `moodcourse init FILE` writes a config that does.")
    datasets = {str(key): described for key, described in datasets.items()}
    if name is None and len(datasets) > 1:
        raise Refusal(f"{config} has several data sets. Name one with --dataset: {', '.join(datasets)}.")
    name = name or next(iter(datasets))
    if name not in datasets:
        raise Refusal(f"{config} has no data set '{name}'. {suggestion(name, datasets)}")
    described = load_config({"datasets": {name: datasets[name]}}).datasets[name]
    if not isinstance(described, CohortConfig):
        return _harmonised(name, described)
    from moodcourse.simulation.cohorts import write_cohort

    with TemporaryDirectory() as folder:
        write_cohort(described.simulate, folder, described.seed, described.patients)
        return _harmonised(name, described.as_files(folder))


def _harmonised(name: str, files: DatasetConfig | SurveyConfig) -> tuple[Dataset | Survey, pd.DataFrame]:
    return harmonise_survey(name, files) if isinstance(files, SurveyConfig) else harmonise(name, files)
