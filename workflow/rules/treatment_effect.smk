EFFECT = folder_of("treatment_effect")


rule treatment_effect_fit:
    input:
        training_files,
    output:
        makes(
            EFFECT,
            "model.json",
            "tables/model.csv",
            "tables/means.csv",
            "tables/strata.csv",
            "tables/heterogeneity.csv",
            "tables/flow.csv",
        ),
    log:
        "logs/treatment_effect_fit/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("treatment_effect/fit", "week", "adjust_for", "site", "trial_by_visit"),
    script:
        "../../scripts/treatment_effect/fit.py"


rule treatment_effect_contrast:
    input:
        training_files,
        made("model.json"),
    output:
        makes(EFFECT, "tables/contrasts.csv", "tables/tipping_point.csv", "tables/shifts.csv"),
    log:
        "logs/treatment_effect_contrast/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("treatment_effect/contrast", "week", "adjust_for", "site", "trial_by_visit", "sensitivity"),
    script:
        "../../scripts/treatment_effect/contrast.py"


rule treatment_effect_count:
    input:
        training_files,
    output:
        makes(EFFECT, "tables/response.csv", "tables/remission.csv", "tables/arms.csv"),
    log:
        "logs/treatment_effect_count/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("treatment_effect/count", "week"),
    script:
        "../../scripts/treatment_effect/count.py"


rule treatment_effect_describe:
    input:
        all_dataset_files,
        all_tables,
        all_previews,
    output:
        makes(EFFECT, "work/section.json"),
    log:
        "logs/treatment_effect_describe/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("treatment_effect/describe", EVERY_KEY),
    script:
        "../../scripts/treatment_effect/describe.py"


for name, analysis in PROJECT.analyses_using("treatment_effect").items():
    register(name, EFFECT, ["means", "forest", *["sensitivity"] * analysis.sensitivity])

    # Its outputs follow the config, so each analysis has a rule of its own.
    rule:
        name:
            f"treatment_effect_plot.{name}"
        input:
            all_dataset_files,
            all_tables,
        output:
            figures_of(name),
        log:
            f"logs/treatment_effect_plot/{only(name)}.log",
        conda:
            ENVIRONMENT
        resources:
            **SHORT,
        params:
            settings=stage("treatment_effect/plot", "figures", "sensitivity"),
        script:
            "../../scripts/treatment_effect/plot.py"
