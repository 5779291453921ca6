# How a rule finds its files and settings.

import re
from functools import cache

from moodcourse.jobs.batch import batches
from moodcourse.jobs.digest import checksum, code_digest
from moodcourse.jobs.settings import plain
from moodcourse.jobs.software import software_digest

ENVIRONMENT = "../../envs/moodcourse.yaml"
DATASET = "results/datasets/{dataset}"
ANALYSIS = "results/analyses/{analysis}"
DATASET_FILES = ("visits.parquet", "subjects.parquet", "relapse.parquet", "dataset.json")
SURVEY_FILES = ("subjects.parquet", "survey.json")
STABILITY_TABLES = ["stability", "stability_bands", "replication"]
FIGURE_FORMATS = PROJECT.figures.suffixes
# Snakemake follows changes to a conda environment by itself, but not to the packages that pip installed.
USES_CONDA = "conda" in map(str, workflow.deployment_settings.deployment_method)
SOFTWARE = "conda" if USES_CONDA else software_digest(ROOT / "envs/moodcourse.yaml")

# Each rule file adds its results to the named targets.
TARGETS = {"data": [], "models": [], "tables": [], "figures": [], "report": []}


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def settings(script, values=lambda wildcards: {}):
    """A rule's only param: the settings that it uses, and digests of the code that it runs."""
    path = SCRIPTS / f"{script}.py"
    return lambda wildcards: plain(values(wildcards) | {"code": f"{code_digest(path)}-{SOFTWARE}"})


def analysis_of(wildcards):
    return PROJECT.analyses[wildcards.analysis]


def keys(*names):
    return lambda wildcards: {name: getattr(analysis_of(wildcards), name) for name in names}


def keys_and_seed(*names):
    return lambda wildcards: keys(*names)(wildcards) | {"seed": PROJECT.seed}


def stability_resamples(name):
    """A method with several kinds of resampling has a count for each."""
    return getattr(PROJECT.analyses[name].bootstrap, "stability", PROJECT.analyses[name].bootstrap)


def stability_figures(name):
    return ["stability"] if stability_resamples(name) else []


def figure_size(wildcards):
    return {"width": PROJECT.figures.width, "dpi": PROJECT.figures.dpi}


def all_settings(wildcards):
    """For a methods paragraph: the whole analysis, and which of its data sets are built-in cohorts."""
    analysis = analysis_of(wildcards)
    cohorts = {name: PROJECT.cohorts[name].simulate for name in analysis.all_datasets if name in PROJECT.cohorts}
    return dict(analysis) | {"all_datasets": analysis.all_datasets, "cohorts": cohorts, "seed": PROJECT.seed}


def users_files(name):
    files = {} if name in PROJECT.cohorts else PROJECT.described[name].files
    return [path for file in files.values() for path in file.paths]


def source_files(wildcards):
    if wildcards.dataset in PROJECT.cohorts:
        return f"results/datasets/{wildcards.dataset}/simulated"
    return [*users_files(wildcards.dataset), RECORDS_BEGIN]


@cache
def source_checksums(name):
    return {path: checksum(path) for path in users_files(name)}


def source_settings(wildcards):
    """With checksums, since a file that is replaced by an older one looks unchanged to Snakemake."""
    return {"dataset": PROJECT.described[wildcards.dataset], "checksums": source_checksums(wildcards.dataset)}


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
