EARLY = folder_of("early_improvement")
EARLY_PLAN = ["early_week", "early_percent", "outcome_weeks", "demographics", "age", "min_age", "treatment_groups"]
EARLY_PROCEDURE = ["folds", "max_correlation", "predict_from", "seed"]
EARLY_LEFT_OUT = ["models", "outcomes", "leave_one_trial_out", "leave_one_trial_out_models"]


rule early_improvement_prepare:
    input:
        training_files,
    output:
        makes(EARLY, "work/plan.json", "patients/prepared.parquet", "patients/split.csv"),
    log:
        "logs/early_improvement_prepare/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("early_improvement/prepare", *EARLY_PLAN, "validation", "held_out", "outcomes", "models", "seed"),
    script:
        "../../scripts/early_improvement/prepare.py"


rule early_improvement_fit:
    input:
        training_files,
        made("work/plan.json", "patients/prepared.parquet"),
    output:
        makes(EARLY, "model.json", *tables("models coefficients cross_validation")),
    log:
        "logs/early_improvement_fit/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("early_improvement/fit", *EARLY_PROCEDURE, "outcomes", "models"),
    script:
        "../../scripts/early_improvement/fit.py"


rule early_improvement_crossfit:
    input:
        made("model.json", "patients/prepared.parquet"),
    output:
        makes(EARLY, "work/fold_fits.json"),
    log:
        "logs/early_improvement_crossfit/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("early_improvement/crossfit", *EARLY_PROCEDURE),
    script:
        "../../scripts/early_improvement/crossfit.py"


rule early_improvement_validate:
    input:
        all_dataset_files,
        made("model.json", "patients/prepared.parquet", "work/fold_fits.json"),
    output:
        makes(
            EARLY,
            "patients/predictions.csv",
            *tables("performance comparisons roc_curves calibration net_benefit simple_rule completers flow"),
        ),
    log:
        "logs/early_improvement_validate/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("early_improvement/validate", "validate_on", "seed"),
    script:
        "../../scripts/early_improvement/validate.py"


rule early_improvement_leave_out:
    input:
        made("work/plan.json", "patients/prepared.parquet"),
    output:
        batch(EARLY, "trials"),
    log:
        "logs/early_improvement_leave_out/{analysis}/{first}-{last}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("early_improvement/leave_out", *EARLY_PROCEDURE, *EARLY_LEFT_OUT),
    script:
        "../../scripts/early_improvement/leave_out.py"


rule early_improvement_reselect:
    input:
        made("model.json", "patients/prepared.parquet"),
    output:
        batch(EARLY, "selections"),
    log:
        "logs/early_improvement_reselect/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("early_improvement/reselect", *EARLY_PROCEDURE),
    script:
        "../../scripts/early_improvement/reselect.py"


rule early_improvement_replicate:
    input:
        training_files,
        batch_files("trials", "trial_batches", per_job=1, when=leaves_trials_out),
        batch_files("selections", "bootstrap", when=selects_terms),
    output:
        makes(EARLY, *tables("trials trials_summary selection")),
    log:
        "logs/early_improvement_replicate/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("early_improvement/replicate", *EARLY_LEFT_OUT, "bootstrap"),
    script:
        "../../scripts/early_improvement/replicate.py"


rule early_improvement_describe:
    input:
        all_dataset_files,
        all_tables,
        all_previews,
        made("work/plan.json"),
    output:
        makes(EARLY, "work/section.json"),
    log:
        "logs/early_improvement_describe/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("early_improvement/describe", EVERY_KEY),
    script:
        "../../scripts/early_improvement/describe.py"


for name, analysis in PROJECT.analyses_using("early_improvement").items():
    figures = expand("{curve}_{dataset}", dataset=analysis.all_datasets, curve=["roc", "calibration", "net_benefit"])
    figures += ["cross_validation", "item_effects"] if selects_terms(analysis) else []
    register(name, EARLY, [*figures, *["trials"] * bool(leaves_trials_out(analysis))])

    # Its outputs follow the config, so each analysis has a rule of its own.
    rule:
        name:
            f"early_improvement_plot.{name}"
        input:
            all_dataset_files,
            all_tables,
            made("work/plan.json"),
        output:
            figures_of(name),
        log:
            f"logs/early_improvement_plot/{only(name)}.log",
        conda:
            ENVIRONMENT
        resources:
            **SHORT,
        params:
            settings=stage("early_improvement/plot", "figures"),
        script:
            "../../scripts/early_improvement/plot.py"
