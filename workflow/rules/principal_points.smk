include: "principal_points_plan.smk"


rule fit_mixed_model:
    input:
        training=training_files,
    output:
        population=f"{PARTITION}/work/population.json",
        models=f"{PARTITION}/tables/models.csv",
        estimates=f"{PARTITION}/tables/estimates.csv",
        components=f"{PARTITION}/tables/principal_components.csv",
    log:
        "logs/fit_mixed_model/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_mixed_model", keys("basis", "random", "estimation", "min_visits", "period_weeks")),
    script:
        "../../scripts/fit_mixed_model.py"


rule screen_covariates:
    input:
        population=f"{ANALYSIS}/work/population.json",
        training=training_files,
    output:
        f"{PARTITION}/tables/covariates.csv",
    log:
        "logs/screen_covariates/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("screen_covariates"),
    script:
        "../../scripts/screen_covariates.py"


rule place_points:
    input:
        population=f"{ANALYSIS}/work/population.json",
        training=training_files,
    output:
        partitions=f"{PARTITION}/work/partitions.json",
        r2=f"{PARTITION}/tables/explained_variance.csv",
        points=f"{PARTITION}/tables/points.csv",
        curves=f"{PARTITION}/tables/point_curves.csv",
    log:
        "logs/place_points/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("place_points", keys("k")),
    script:
        "../../scripts/place_points.py"


rule freeze_partition:
    input:
        f"{ANALYSIS}/work/partitions.json",
    output:
        f"{PARTITION}/model.json",
    log:
        "logs/freeze_partition/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("freeze_partition", keys("chosen_k")),
    script:
        "../../scripts/freeze_partition.py"


rule classify_patients:
    input:
        partitions=f"{ANALYSIS}/work/partitions.json",
        dataset=files_of(["{dataset}"]),
    output:
        classified=f"{PARTITION}/patients/classified_{{dataset}}.parquet",
        means=f"{PARTITION}/tables/observed_means_{{dataset}}.csv",
    log:
        "logs/classify_patients/{analysis}/{dataset}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("classify_patients"),
    script:
        "../../scripts/classify_patients.py"


rule assign_groups:
    input:
        model=f"{ANALYSIS}/model.json",
        datasets=all_dataset_files,
        classified=all_classified,
    output:
        assignments=f"{PARTITION}/patients/assignments.csv",
        groups=f"{PARTITION}/tables/groups.csv",
    log:
        "logs/assign_groups/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("assign_groups", keys("all_datasets")),
    script:
        "../../scripts/assign_groups.py"


rule validate_partition:
    input:
        population=f"{ANALYSIS}/work/population.json",
        datasets=all_dataset_files,
        classified=all_classified,
    output:
        shift=f"{PARTITION}/tables/coefficient_shift.csv",
        outside=f"{PARTITION}/tables/outside.csv",
    log:
        "logs/validate_partition/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("validate_partition", keys("all_datasets")),
    script:
        "../../scripts/validate_partition.py"


rule partition_given:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_files,
    output:
        curves=f"{PARTITION}/tables/points_given.csv",
        assignments=f"{PARTITION}/patients/assignments_given.csv",
    log:
        "logs/partition_given/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("partition_given", keys("given")),
    script:
        "../../scripts/partition_given.py"


rule compare_relapse:
    input:
        points=f"{ANALYSIS}/tables/points.csv",
        datasets=all_dataset_files,
        classified=all_classified,
    output:
        by_group=f"{PARTITION}/tables/relapse.csv",
        overall=f"{PARTITION}/tables/relapse_interaction.csv",
        curves=f"{PARTITION}/tables/survival_curves.csv",
    log:
        "logs/compare_relapse/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("compare_relapse", relapse_windows),
    script:
        "../../scripts/compare_relapse.py"


rule count_patients:
    input:
        population=f"{ANALYSIS}/work/population.json",
        datasets=all_dataset_files,
    output:
        f"{PARTITION}/tables/flow.csv",
    log:
        "logs/count_patients/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(
            "count_patients", lambda wildcards: relapse_windows(wildcards) | keys("all_datasets")(wildcards)
        ),
    script:
        "../../scripts/count_patients.py"


rule plot_partition:
    input:
        dataset=training_files,
        classified=lambda wildcards: all_classified(wildcards)[0],
        means=lambda wildcards: tables_of(wildcards.analysis, [f"observed_means_{analysis_of(wildcards).dataset}"])[0],
        partitions=partition_tables,
    output:
        multiext(f"{PARTITION}/figures/partition_k{{k}}", *FIGURE_FORMATS),
    log:
        "logs/plot_partition/{analysis}/{k}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_partition", figure_size),
    script:
        "../../scripts/plot_partition.py"


rule plot_validation:
    input:
        model=f"{ANALYSIS}/model.json",
        dataset=files_of(["{dataset}"]),
        classified=f"{ANALYSIS}/patients/classified_{{dataset}}.parquet",
        means=f"{ANALYSIS}/tables/observed_means_{{dataset}}.csv",
        partitions=partition_tables,
    output:
        multiext(f"{PARTITION}/figures/validation_{{dataset}}", *FIGURE_FORMATS),
    log:
        "logs/plot_validation/{analysis}/{dataset}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_validation", figure_size),
    script:
        "../../scripts/plot_validation.py"


rule plot_relapse:
    input:
        model=f"{ANALYSIS}/model.json",
        dataset=files_of(["{dataset}"]),
        classified=f"{ANALYSIS}/patients/classified_{{dataset}}.parquet",
        tests=f"{ANALYSIS}/tables/relapse.csv",
        curves=f"{ANALYSIS}/tables/survival_curves.csv",
        partitions=partition_tables,
    output:
        multiext(f"{PARTITION}/figures/relapse_{{dataset}}_{{window}}", *FIGURE_FORMATS),
    log:
        "logs/plot_relapse/{analysis}/{dataset}_{window}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_relapse", one_relapse_window),
    script:
        "../../scripts/plot_relapse.py"


rule plot_points_given:
    input:
        curves=f"{ANALYSIS}/tables/points_given.csv",
        training=training_files,
    output:
        multiext(f"{PARTITION}/figures/points_given", *FIGURE_FORMATS),
    log:
        "logs/plot_points_given/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_points_given", figure_size),
    script:
        "../../scripts/plot_points_given.py"


rule describe_partition:
    input:
        training=training_files,
        tables=lambda wildcards: principal_points_tables(wildcards.analysis),
        figures=lambda wildcards: principal_points_figures(wildcards.analysis, [".png"]),
    output:
        f"{PARTITION}/work/section.json",
    log:
        "logs/describe_partition/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_partition", all_settings),
    script:
        "../../scripts/describe_partition.py"
