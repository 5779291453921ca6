# Where several trajectory methods ran on one data set, set them against each other.

COMPARISON = "results/comparisons/{dataset}"
COMPARISON_TABLES = [f"{COMPARISON}/tables/forecasts.csv", f"{COMPARISON}/tables/cross_classification.csv"]
COMPARED = PROJECT.compared
TARGETS["tables"] += expand(COMPARISON_TABLES, dataset=COMPARED)


rule compare_methods:
    input:
        dataset=files_of(["{dataset}"]),
        models=lambda wildcards: expand(f"{ANALYSIS}/model.json", analysis=COMPARED[wildcards.dataset]),
        assignments=lambda wildcards: [
            f"results/analyses/{name}/patients/assignments.csv"
            for name, method in COMPARED[wildcards.dataset].items()
            if method != "pca_model"
        ],
    output:
        COMPARISON_TABLES,
    log:
        "logs/compare_methods/{dataset}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(
            "compare_methods",
            lambda wildcards: {"methods": list(COMPARED[wildcards.dataset].items()), "seed": PROJECT.seed},
        ),
    script:
        "../../scripts/compare_methods.py"


rule describe_comparison:
    input:
        COMPARISON_TABLES,
    output:
        f"{COMPARISON}/work/section.json",
    log:
        "logs/describe_comparison/{dataset}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_comparison"),
    script:
        "../../scripts/describe_comparison.py"
