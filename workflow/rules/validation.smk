# The validation study: the target `validation`, which no other target needs.

VALIDATION_BATCHES = batches(PROJECT.validation_study.datasets, per_job=5)
TARGETS["validation"] = ["results/validation/validation.md"]


rule simulate_checks:
    input:
        RECORDS_BEGIN,
    output:
        "results/validation/work/{first,[0-9]+}-{last,[0-9]+}.parquet",
    log:
        "logs/simulate_checks/{first}-{last}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=settings("checks/simulate_checks", lambda wildcards: {"seed": PROJECT.seed}),
    script:
        "../../scripts/checks/simulate_checks.py"


rule summarise_checks:
    input:
        expand("results/validation/work/{batch}.parquet", batch=VALIDATION_BATCHES),
    output:
        table="results/validation/rates.csv",
        page="results/validation/validation.md",
    log:
        "logs/summarise_checks.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=settings("checks/summarise_checks"),
    script:
        "../../scripts/checks/summarise_checks.py"
