COMPONENTS = folder_of("pca_model")


rule pca_model_fit:
    input:
        training_files,
    output:
        makes(COMPONENTS, "work/layout.json", "work/candidates.json"),
    log:
        "logs/pca_model_fit/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("pca_model/fit", "by_arm", "folds", "max_components", "seed"),
    script:
        "../../scripts/pca_model/fit.py"


rule pca_model_fit_curves:
    input:
        training_files,
    output:
        makes(COMPONENTS, "work/comparators.json", "tables/parametric_estimates.csv"),
    log:
        "logs/pca_model_fit_curves/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("pca_model/fit_curves", "by_arm", "folds", "curves", "seed"),
    script:
        "../../scripts/pca_model/fit_curves.py"


rule pca_model_freeze:
    input:
        training_files,
        made("work/layout.json", "work/candidates.json"),
    output:
        makes(COMPONENTS, "model.json", *tables("components variances means loadings")),
    log:
        "logs/pca_model_freeze/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("pca_model/freeze", "selection", "components"),
    script:
        "../../scripts/pca_model/freeze.py"


rule pca_model_validate:
    input:
        all_dataset_files,
        made("model.json", "work/candidates.json", "work/comparators.json"),
    output:
        makes(
            COMPONENTS,
            "patients/forecasts.csv",
            "patients/curves.csv",
            *tables("residuals forecast predictive_check comparison flow"),
        ),
    log:
        "logs/pca_model_validate/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("pca_model/validate", "validate_on", "predictive_draws", "seed"),
    script:
        "../../scripts/pca_model/validate.py"


rule pca_model_simulate:
    input:
        RECORDS_BEGIN,
    output:
        batch(COMPONENTS, "study"),
    log:
        "logs/pca_model_simulate/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("pca_model/simulate", "study_patients", "seed"),
    script:
        "../../scripts/pca_model/simulate.py"


rule pca_model_replicate:
    input:
        training_files,
        batch_files("study", "study_replicates", per_job=10),
        made("model.json"),
    output:
        makes(COMPONENTS, *tables("stability loading_bands simulation_study")),
    log:
        "logs/pca_model_replicate/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("pca_model/replicate", "bootstrap", "study_replicates", "seed"),
    script:
        "../../scripts/pca_model/replicate.py"


rule pca_model_describe:
    input:
        all_dataset_files,
        all_tables,
        all_previews,
    output:
        makes(COMPONENTS, "work/section.json"),
    log:
        "logs/pca_model_describe/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("pca_model/describe", EVERY_KEY),
    script:
        "../../scripts/pca_model/describe.py"


for name, analysis in PROJECT.analyses_using("pca_model").items():
    figures = ["selection", "components", "individual_fits", "predictive_check", "residuals", "comparison"]
    register(name, COMPONENTS, [*figures, *["simulation_study"] * bool(analysis.study_replicates)])

    # Its outputs follow the config, so each analysis has a rule of its own.
    rule:
        name:
            f"pca_model_plot.{name}"
        input:
            all_dataset_files,
            all_tables,
            made("patients/curves.csv"),
        output:
            figures_of(name),
        log:
            f"logs/pca_model_plot/{only(name)}.log",
        conda:
            ENVIRONMENT
        resources:
            **SHORT,
        params:
            settings=stage("pca_model/plot", "figures", "study_replicates"),
        script:
            "../../scripts/pca_model/plot.py"
