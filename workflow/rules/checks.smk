# Where several trajectory methods ran on one data set, set them against each other.

COMPARISON = "results/comparisons/{dataset}"
COMPARISON_TABLES = [f"{COMPARISON}/tables/forecasts.csv", f"{COMPARISON}/tables/cross_classification.csv"]
COMPARED = PROJECT.compared
TARGETS["tables"] += expand(COMPARISON_TABLES, dataset=COMPARED)


rule compare_methods:
    input:
        dataset=files_of(["{dataset}"]),
        models=lambda wildcards: expand("results/analyses/{analysis}/model.json", analysis=COMPARED[wildcards.dataset]),
        assignments=lambda wildcards: [
            f"results/analyses/{name}/patients/assignments.csv"
            for name, method in COMPARED[wildcards.dataset].items()
            if method != "pca_model"
        ],
    output:
        forecasts=COMPARISON_TABLES[0],
        groups=COMPARISON_TABLES[1],
        section=f"{COMPARISON}/work/section.json",
    log:
        "logs/compare_methods/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=settings(
            "checks/compare_methods",
            lambda wildcards: {"methods": list(COMPARED[wildcards.dataset]), "seed": PROJECT.seed},
        ),
    script:
        "../../scripts/checks/compare_methods.py"
