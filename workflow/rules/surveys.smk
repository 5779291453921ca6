TARGETS["data"] += survey_files(PROJECT.surveys) + expand(f"{DATASET}/tables/flow.csv", dataset=PROJECT.surveys)
TARGETS["tables"] += expand(f"{DATASET}/tables/flow.csv", dataset=PROJECT.surveys)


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
    params:
        settings=settings("harmonise_survey", source_settings),
    script:
        "../../scripts/harmonise_survey.py"


rule describe_survey:
    input:
        survey=survey_files(["{dataset}"]),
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
    params:
        settings=settings("describe_survey"),
    script:
        "../../scripts/describe_survey.py"
