include: "early_improvement_plan.smk"


rule plan_early_models:
    input:
        training=training_files,
    output:
        plan=f"{EARLY}/work/plan.json",
        patients=f"{EARLY}/patients/prepared.parquet",
        split=f"{EARLY}/patients/split.csv",
    log:
        "logs/plan_early_models/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plan_early_models", early_plan_settings),
    script:
        "../../scripts/plan_early_models.py"


rule fit_early_models:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        patients=f"{ANALYSIS}/patients/prepared.parquet",
    output:
        f"{EARLY}/work/fits/{{target}}.json",
    log:
        "logs/fit_early_models/{analysis}/{target}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_early_models", early_fit_settings),
    script:
        "../../scripts/fit_early_models.py"


rule freeze_early_models:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        fits=early_fit_files,
    output:
        model=f"{EARLY}/model.json",
        tables=[f"{EARLY}/tables/{name}.csv" for name in EARLY_FIT_TABLES],
    log:
        "logs/freeze_early_models/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("freeze_early_models", lambda wildcards: {"order": analysis_of(wildcards).outcomes}),
    script:
        "../../scripts/freeze_early_models.py"


rule judge_early_models:
    input:
        model=f"{ANALYSIS}/model.json",
        patients=f"{ANALYSIS}/patients/prepared.parquet",
        others=lambda wildcards: files_of(analysis_of(wildcards).validate_on),
    output:
        predictions=f"{EARLY}/patients/predictions.csv",
        tables=[f"{EARLY}/tables/{name}.csv" for name in EARLY_JUDGED_TABLES],
    log:
        "logs/judge_early_models/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("judge_early_models", keys("validate_on")),
    script:
        "../../scripts/judge_early_models.py"


rule leave_trials_out:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        patients=f"{ANALYSIS}/patients/prepared.parquet",
    output:
        f"{EARLY}/work/trials/{{target}}/{{job,[0-9]+}}.parquet",
    log:
        "logs/leave_trials_out/{analysis}/{target}_{job}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("leave_trials_out", left_out_trial_settings),
    script:
        "../../scripts/leave_trials_out.py"


rule pool_trials:
    input:
        left_out_trial_files,
    output:
        trials=f"{EARLY}/tables/trials.csv",
        summary=f"{EARLY}/tables/trials_summary.csv",
    log:
        "logs/pool_trials/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("pool_trials"),
    script:
        "../../scripts/pool_trials.py"


rule resample_early_terms:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        patients=f"{ANALYSIS}/patients/prepared.parquet",
        fits=lambda wildcards: early_fit_files(wildcards)[0],
    output:
        f"{EARLY}/work/selections/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_early_terms/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_early_terms", early_procedure),
    script:
        "../../scripts/resample_early_terms.py"


rule count_early_terms:
    input:
        lambda wildcards: resample_batches(wildcards, "selections", analysis_of(wildcards).bootstrap),
    output:
        f"{EARLY}/tables/selection.csv",
    log:
        "logs/count_early_terms/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("count_early_terms"),
    script:
        "../../scripts/count_early_terms.py"


rule plot_early_performance:
    input:
        tables=lambda wildcards: tables_of(wildcards.analysis, EARLY_CURVE_TABLES),
    output:
        [f"{EARLY}/figures/{name}_{{dataset}}{suffix}" for name in EARLY_CURVE_FIGURES for suffix in FIGURE_FORMATS],
    log:
        "logs/plot_early_performance/{analysis}/{dataset}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_early_performance", figure_size),
    script:
        "../../scripts/plot_early_performance.py"


rule plot_early_models:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        tables=lambda wildcards: tables_of(wildcards.analysis, EARLY_FIT_TABLES),
    output:
        cross_validation=[f"{EARLY}/figures/cross_validation{suffix}" for suffix in FIGURE_FORMATS],
        item_effects=[f"{EARLY}/figures/item_effects{suffix}" for suffix in FIGURE_FORMATS],
    log:
        "logs/plot_early_models/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_early_models", figure_size),
    script:
        "../../scripts/plot_early_models.py"


rule plot_trials:
    input:
        trials=f"{ANALYSIS}/tables/trials.csv",
        summary=f"{ANALYSIS}/tables/trials_summary.csv",
    output:
        multiext(f"{EARLY}/figures/trials", *FIGURE_FORMATS),
    log:
        "logs/plot_trials/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_trials", figure_size),
    script:
        "../../scripts/plot_trials.py"


rule describe_early_models:
    input:
        training=training_files,
        plan=f"{ANALYSIS}/work/plan.json",
        tables=lambda wildcards: early_tables(wildcards.analysis),
        figures=lambda wildcards: early_figures(wildcards.analysis, [".png"]),
    output:
        f"{EARLY}/work/section.json",
    log:
        "logs/describe_early_models/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_early_models", all_settings),
    script:
        "../../scripts/describe_early_models.py"
