include: "pca_model_plan.smk"


rule fit_components:
    input:
        training=training_files,
    output:
        candidates=f"{COMPONENTS}/work/candidates.json",
        layout=f"{COMPONENTS}/work/layout.json",
    log:
        "logs/fit_components/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_components", keys_and_seed("by_arm", "folds", "max_components")),
    script:
        "../../scripts/fit_components.py"


rule freeze_components:
    input:
        candidates=f"{ANALYSIS}/work/candidates.json",
        layout=f"{ANALYSIS}/work/layout.json",
        training=training_files,
    output:
        model=f"{COMPONENTS}/model.json",
        components=f"{COMPONENTS}/tables/components.csv",
        variances=f"{COMPONENTS}/tables/variances.csv",
        means=f"{COMPONENTS}/tables/means.csv",
        loadings=f"{COMPONENTS}/tables/loadings.csv",
    log:
        "logs/freeze_components/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("freeze_components", keys("selection", "components")),
    script:
        "../../scripts/freeze_components.py"


rule apply_components:
    input:
        model=f"{ANALYSIS}/model.json",
        candidates=f"{ANALYSIS}/work/candidates.json",
        datasets=all_dataset_files,
    output:
        forecasts=f"{COMPONENTS}/patients/forecasts.csv",
        curves=f"{COMPONENTS}/patients/curves.csv",
        residuals=f"{COMPONENTS}/tables/residuals.csv",
        forecast=f"{COMPONENTS}/tables/forecast.csv",
        check=f"{COMPONENTS}/tables/predictive_check.csv",
        flow=f"{COMPONENTS}/tables/flow.csv",
    log:
        "logs/apply_components/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("apply_components", keys_and_seed("all_datasets", "predictive_draws")),
    script:
        "../../scripts/apply_components.py"


rule fit_parametric_curves:
    input:
        training=training_files,
    output:
        comparators=f"{COMPONENTS}/work/comparators.json",
        estimates=f"{COMPONENTS}/tables/parametric_estimates.csv",
    log:
        "logs/fit_parametric_curves/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_parametric_curves", keys_and_seed("by_arm", "folds", "curves")),
    script:
        "../../scripts/fit_parametric_curves.py"


rule compare_curve_models:
    input:
        model=f"{ANALYSIS}/model.json",
        candidates=f"{ANALYSIS}/work/candidates.json",
        comparators=f"{ANALYSIS}/work/comparators.json",
        datasets=all_dataset_files,
    output:
        f"{COMPONENTS}/tables/comparison.csv",
    log:
        "logs/compare_curve_models/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("compare_curve_models", keys("all_datasets")),
    script:
        "../../scripts/compare_curve_models.py"


rule resample_components:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_files,
    output:
        summary=f"{COMPONENTS}/tables/stability.csv",
        bands=f"{COMPONENTS}/tables/loading_bands.csv",
    log:
        "logs/resample_components/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_components", keys_and_seed("bootstrap")),
    script:
        "../../scripts/resample_components.py"


rule simulate_curve_study:
    output:
        f"{COMPONENTS}/work/study/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/simulate_curve_study/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("simulate_curve_study", keys_and_seed("study_patients")),
    script:
        "../../scripts/simulate_curve_study.py"


rule summarise_curve_study:
    input:
        study_batches,
    output:
        f"{COMPONENTS}/tables/simulation_study.csv",
    log:
        "logs/summarise_curve_study/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("summarise_curve_study", keys("study_replicates")),
    script:
        "../../scripts/summarise_curve_study.py"


rule plot_curve_study:
    input:
        f"{ANALYSIS}/tables/simulation_study.csv",
    output:
        multiext(f"{COMPONENTS}/figures/simulation_study", *FIGURE_FORMATS),
    log:
        "logs/plot_curve_study/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_curve_study", figure_size),
    script:
        "../../scripts/plot_curve_study.py"


rule plot_components:
    input:
        model=f"{ANALYSIS}/model.json",
        curves=f"{ANALYSIS}/patients/curves.csv",
        tables=lambda wildcards: plotted_component_tables(wildcards.analysis),
    output:
        [f"{COMPONENTS}/figures/{name}{suffix}" for name in COMPONENT_FIGURES for suffix in FIGURE_FORMATS],
    log:
        "logs/plot_components/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_components", figure_size),
    script:
        "../../scripts/plot_components.py"


rule describe_components:
    input:
        training=training_files,
        tables=lambda wildcards: pca_model_tables(wildcards.analysis),
        figures=lambda wildcards: pca_model_figures(wildcards.analysis, [".png"]),
    output:
        f"{COMPONENTS}/work/section.json",
    log:
        "logs/describe_components/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_components", all_settings),
    script:
        "../../scripts/describe_components.py"
