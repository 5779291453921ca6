SUBTYPE = folder_of("subtypes")
SUBTYPE_PLAN = ["predictors", "cut_points", "outcomes"]
SUBTYPE_TERMS = ["recurrence", "interactions", "symptoms", "symptom_counts", "folds"]
SUBTYPE_CLUSTERS = ["k", "chosen_k", "starts", "top_percent"]


rule subtypes_count:
    input:
        all_dataset_files,
    output:
        makes(SUBTYPE, *tables("predictors sample outcomes flow")),
    log:
        "logs/subtypes_count/{analysis}.log",
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("subtypes/count", *SUBTYPE_PLAN, "describe_by", "validate_on"),
    script:
        "../../scripts/subtypes/count.py"


rule subtypes_grow:
    input:
        training_files,
    output:
        makes(SUBTYPE, "work/forests.json", "tables/trees.csv"),
    log:
        "logs/subtypes_grow/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/grow", *SUBTYPE_PLAN, "trees", "seed"),
    script:
        "../../scripts/subtypes/grow.py"


rule subtypes_fit:
    input:
        training_files,
        made("work/forests.json"),
    output:
        makes(
            SUBTYPE,
            "work/terms.json",
            "work/lassos.json",
            *tables("interactions coefficients lassos correlations loadings"),
        ),
    log:
        "logs/subtypes_fit/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/fit", *SUBTYPE_PLAN, *SUBTYPE_TERMS, "seed"),
    script:
        "../../scripts/subtypes/fit.py"


rule subtypes_freeze:
    input:
        training_files,
        made("work/lassos.json"),
    output:
        makes(SUBTYPE, "model.json", *tables("solutions clusters portrait")),
    log:
        "logs/subtypes_freeze/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/freeze", *SUBTYPE_PLAN, *SUBTYPE_CLUSTERS, "seed"),
    script:
        "../../scripts/subtypes/freeze.py"


rule subtypes_classify:
    input:
        all_dataset_files,
        made("model.json", "work/terms.json"),
    output:
        makes(SUBTYPE, "patients/assignments.csv", *tables("groups screening auc symptoms")),
    log:
        "logs/subtypes_classify/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/classify", "validate_on"),
    script:
        "../../scripts/subtypes/classify.py"


rule subtypes_crossfit:
    input:
        training_files,
    output:
        makes(SUBTYPE, "work/fold_lassos.json"),
    log:
        "logs/subtypes_crossfit/{analysis}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/crossfit", *SUBTYPE_PLAN, *SUBTYPE_TERMS, "trees", "crossfit_folds", "seed"),
    script:
        "../../scripts/subtypes/crossfit.py"


rule subtypes_validate:
    input:
        training_files,
        made("work/fold_lassos.json"),
    output:
        makes(SUBTYPE, "tables/screening_out_of_fold.csv", "tables/auc_out_of_fold.csv"),
    log:
        "logs/subtypes_validate/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/validate", *SUBTYPE_PLAN, *SUBTYPE_CLUSTERS, "seed"),
    script:
        "../../scripts/subtypes/validate.py"


rule subtypes_reselect:
    input:
        training_files,
        made("work/terms.json", "work/lassos.json"),
    output:
        batch(SUBTYPE, "selections"),
    log:
        "logs/subtypes_reselect/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/reselect", *SUBTYPE_PLAN, "seed"),
    script:
        "../../scripts/subtypes/reselect.py"


rule subtypes_bootstrap:
    input:
        training_files,
        made("model.json", "work/terms.json"),
    output:
        batch(SUBTYPE, "stability"),
    log:
        "logs/subtypes_bootstrap/{analysis}/{first}-{last}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/bootstrap", "seed"),
    script:
        "../../scripts/subtypes/bootstrap.py"


rule subtypes_replicate:
    input:
        training_files,
        batch_files("stability", "bootstrap"),
        batch_files("selections", "bootstrap"),
        made("model.json", "work/terms.json", "work/fold_lassos.json", "tables/coefficients.csv"),
    output:
        makes(SUBTYPE, *tables("selection stability stability_bands replication")),
    log:
        "logs/subtypes_replicate/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **LONG,
    params:
        settings=stage("subtypes/replicate", "bootstrap", "seed"),
    script:
        "../../scripts/subtypes/replicate.py"


rule subtypes_describe:
    input:
        all_dataset_files,
        all_tables,
        all_previews,
    output:
        makes(SUBTYPE, "work/section.json"),
    log:
        "logs/subtypes_describe/{analysis}.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=stage("subtypes/describe", EVERY_KEY),
    script:
        "../../scripts/subtypes/describe.py"


for name, analysis in PROJECT.analyses_using("subtypes").items():
    register(name, SUBTYPE, ["cluster_profiles", "relative_risks", *["stability"] * bool(analysis.bootstrap)])

    # Its outputs follow the config, so each analysis has a rule of its own.
    rule:
        name:
            f"subtypes_plot.{name}"
        input:
            all_dataset_files,
            all_tables,
        output:
            figures_of(name),
        log:
            f"logs/subtypes_plot/{only(name)}.log",
        conda:
            ENVIRONMENT
        resources:
            **SHORT,
        params:
            settings=stage("subtypes/plot", "figures"),
        script:
            "../../scripts/subtypes/plot.py"
