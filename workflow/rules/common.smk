# Load and check the config, and say how a rule finds its files and settings.

import os
import re
import sys
import time
from pathlib import Path

STARTED = time.time()
ROOT = Path(workflow.current_basedir).resolve().parents[1]
SCRIPTS = ROOT / "scripts"
sys.path.insert(0, str(SCRIPTS))

from moodcourse.config.project import load_config
from moodcourse.config.text import read_config
from moodcourse.errors import Refusal
from moodcourse.jobs.digest import code_digest, refuse_stale_installation
from moodcourse.jobs.logs import STOPPED, reasons_for_failure
from moodcourse.jobs.settings import batches, plain

# `configfile` merges, so the demonstration is loaded only when the user has no config of their own.
if not workflow.config_settings.configfiles and "datasets" not in config:

    configfile: next(path for path in ("config/config.yaml", str(ROOT / "config/config.yaml")) if Path(path).exists())


try:
    refuse_stale_installation(sys.path[1:])
    for path in workflow.configfiles:
        read_config(path)
    PROJECT = load_config(config)
except Refusal as refusal:
    raise WorkflowError(f"{STOPPED}{refusal}") from None

# A conda with no channel configured would reject the pins, and Snakemake would then solve the environment afresh.
os.environ.setdefault("CONDA_CHANNELS", "conda-forge")
ENVIRONMENT = "../../envs/moodcourse.yaml"
DATASET = "results/datasets/{dataset}"
ANALYSIS = "results/analyses/{analysis}"
DATASET_FILES = ("visits.parquet", "subjects.parquet", "relapse.parquet", "dataset.json")
SURVEY_FILES = ("subjects.parquet", "survey.json")
FIGURE_FORMATS = PROJECT.figures.suffixes

# Each rule file adds its results to the named targets.
TARGETS = {"data": [], "models": [], "tables": [], "figures": [], "report": []}


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def settings(script, values=lambda wildcards: {}):
    """A rule's only param: the settings that it uses, and the digest of the code that it runs."""
    return lambda wildcards: plain(values(wildcards) | {"code": code_digest(SCRIPTS / f"{script}.py")})


def analysis_of(wildcards):
    return PROJECT.analyses[wildcards.analysis]


def keys(*names):
    return lambda wildcards: {name: getattr(analysis_of(wildcards), name) for name in names}


def figure_size(wildcards):
    return {"width": PROJECT.figures.width, "dpi": PROJECT.figures.dpi}


def all_settings(wildcards):
    """For a methods paragraph: the whole analysis, and which of its data sets are built-in cohorts."""
    analysis = analysis_of(wildcards)
    cohorts = {name: PROJECT.cohorts[name].simulate for name in analysis.all_datasets if name in PROJECT.cohorts}
    return dict(analysis) | {"all_datasets": analysis.all_datasets, "cohorts": cohorts, "seed": PROJECT.seed}


def source_files(wildcards):
    if wildcards.dataset in PROJECT.cohorts:
        return f"results/datasets/{wildcards.dataset}/simulated"
    return [path for file in PROJECT.described[wildcards.dataset].files.values() for path in file.paths]


def files_of(datasets):
    return [f"results/datasets/{name}/{file}" for name in datasets for file in DATASET_FILES]


def survey_files(names):
    return [f"results/datasets/{name}/{file}" for name in names for file in SURVEY_FILES]


def folder_of(method):
    """For outputs. Methods write files of the same names, so a rule matches its own analyses only."""
    return f"results/analyses/{{analysis,{one_of(PROJECT.analyses_using(method))}}}"


def training_files(wildcards):
    return [*files_of([analysis_of(wildcards).dataset]), DATA_CHECKED]


def all_dataset_files(wildcards):
    return files_of(analysis_of(wildcards).all_datasets)


def resample_batches(wildcards, folder, resamples, per_job=100):
    """The files of the jobs that share these resamples, each named FIRST-LAST.parquet."""
    return [
        f"results/analyses/{wildcards.analysis}/work/{folder}/{batch}.parquet" for batch in batches(resamples, per_job)
    ]


def tables_of(analysis, names):
    return [f"results/analyses/{analysis}/tables/{name}.csv" for name in names]


def figures_of(analysis, names, formats=FIGURE_FORMATS):
    return [f"results/analyses/{analysis}/figures/{name}{suffix}" for name in names for suffix in formats]
