TARGETS["data"] += files_of(PROJECT.sources) + expand(f"{DATASET}/tables/flow.csv", dataset=PROJECT.sources)
TARGETS["tables"] += expand(f"{DATASET}/tables/flow.csv", dataset=PROJECT.sources)


wildcard_constraints:
    dataset=one_of(PROJECT.datasets),


rule simulate_cohort:
    output:
        directory(f"{DATASET}/simulated"),
    log:
        "logs/simulate_cohort/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.cohorts),
    conda:
        ENVIRONMENT
    params:
        settings=settings("simulate_cohort", lambda wildcards: dict(PROJECT.cohorts[wildcards.dataset])),
    script:
        "../../scripts/simulate_cohort.py"


# Reading comes first, so that a fault in any file stops the run before a model is fitted.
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
    params:
        settings=settings("harmonise_dataset", lambda wildcards: {"dataset": PROJECT.sources[wildcards.dataset]}),
    script:
        "../../scripts/harmonise_dataset.py"


rule describe_dataset:
    input:
        dataset=files_of(["{dataset}"]),
        flow=f"{DATASET}/tables/flow.csv",
    output:
        f"{DATASET}/work/section.json",
    log:
        "logs/describe_dataset/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PROJECT.sources),
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_dataset"),
    script:
        "../../scripts/describe_dataset.py"
