DATA_CHECKED = "results/datasets/.checked"
CHECK_TABLES = expand(f"{DATASET}/tables/{{name}}.csv", dataset=PROJECT.sources, name=["flow", "arms", "visits"])
CHECK_FIGURES = expand(f"{DATASET}/figures/check{{suffix}}", dataset=PROJECT.sources, suffix=FIGURE_FORMATS)
CHECK_TABLES += expand(f"{DATASET}/tables/flow.csv", dataset=PROJECT.surveys)
TARGETS["data"] += files_of(PROJECT.datasets) + CHECK_TABLES + CHECK_FIGURES
TARGETS["data"] += expand(f"{DATASET}/patients/late_visits.csv", dataset=PROJECT.sources)
TARGETS["tables"] += CHECK_TABLES
TARGETS["figures"] += CHECK_FIGURES


wildcard_constraints:
    dataset=one_of(PROJECT.datasets),


rule simulate_cohort:
    input:
        RECORDS_BEGIN,
    output:
        directory(f"{DATASET}/simulated"),
    log:
        "logs/simulate_cohort/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.cohorts),
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=settings("data/simulate_cohort", lambda wildcards: dict(PROJECT.cohorts[wildcards.dataset])),
    script:
        "../../scripts/data/simulate_cohort.py"


rule harmonise_dataset:
    input:
        source_files,
    output:
        visits=f"{DATASET}/visits.parquet",
        subjects=f"{DATASET}/subjects.parquet",
        relapse=f"{DATASET}/relapse.parquet",
        description=f"{DATASET}/dataset.json",
        flow=f"{DATASET}/tables/flow.csv",
    log:
        "logs/harmonise_dataset/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.sources),
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(growth=10),
        runtime=minutes(120),
    params:
        settings=settings("data/harmonise_dataset", source_settings),
    script:
        "../../scripts/data/harmonise_dataset.py"


rule describe_dataset:
    input:
        dataset=files_of(["{dataset}"]),
        flow=f"{DATASET}/tables/flow.csv",
    output:
        arms=f"{DATASET}/tables/arms.csv",
        visits=f"{DATASET}/tables/visits.csv",
        late_visits=f"{DATASET}/patients/late_visits.csv",
        figure=multiext(f"{DATASET}/figures/check", *FIGURE_FORMATS),
        section=f"{DATASET}/work/section.json",
    log:
        "logs/describe_dataset/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.sources),
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=settings("data/describe_dataset", lambda wildcards: {"figures": FIGURE_SIZE}),
    script:
        "../../scripts/data/describe_dataset.py"


rule harmonise_survey:
    input:
        source_files,
    output:
        subjects=f"{DATASET}/subjects.parquet",
        description=f"{DATASET}/survey.json",
        flow=f"{DATASET}/tables/flow.csv",
    log:
        "logs/harmonise_survey/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.surveys),
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(growth=10),
        runtime=minutes(120),
    params:
        settings=settings("data/harmonise_survey", source_settings),
    script:
        "../../scripts/data/harmonise_survey.py"


rule describe_survey:
    input:
        survey=lambda wildcards: files_of([wildcards.dataset]),
        flow=f"{DATASET}/tables/flow.csv",
    output:
        f"{DATASET}/work/section.json",
    log:
        "logs/describe_survey/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.surveys),
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=settings("data/describe_survey"),
    script:
        "../../scripts/data/describe_survey.py"


# The first models wait for every data set's check. After that the mark is a plain file and checks go first by priority,
# so that no data set refits another's models. `ancient` would not do: when the rule behind an ancient input reruns,
# Snakemake overlooks the changed settings of every job after it.
if not Path(DATA_CHECKED).exists():

    rule mark_data_checked:
        input:
            expand(f"{DATASET}/work/section.json", dataset=PROJECT.datasets),
        output:
            touch(DATA_CHECKED),
        localrule: True
