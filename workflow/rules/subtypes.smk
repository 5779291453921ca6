include: "subtypes_plan.smk"


rule define_predictors:
    input:
        training=training_survey,
    output:
        plan=f"{SUBTYPE}/work/plan.json",
        predictors=f"{SUBTYPE}/tables/predictors.csv",
    log:
        "logs/define_predictors/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("define_predictors", subtypes_plan),
    script:
        "../../scripts/define_predictors.py"


# Early, so that a fault in a validation survey stops the run before a model is fitted.
rule count_respondents:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        surveys=all_surveys,
    output:
        sample=f"{SUBTYPE}/tables/sample.csv",
        outcomes=f"{SUBTYPE}/tables/outcomes.csv",
        flow=f"{SUBTYPE}/tables/flow.csv",
    log:
        "logs/count_respondents/{analysis}.log",
    priority: 10
    conda:
        ENVIRONMENT
    params:
        settings=settings("count_respondents", keys("describe_by", "all_datasets")),
    script:
        "../../scripts/count_respondents.py"


rule grow_trees:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
    output:
        forests=f"{SUBTYPE}/work/forests.json",
        table=f"{SUBTYPE}/tables/trees.csv",
    log:
        "logs/grow_trees/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("grow_trees", keys_and_seed("trees")),
    script:
        "../../scripts/grow_trees.py"


rule find_interactions:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        forests=f"{ANALYSIS}/work/forests.json",
    output:
        terms=f"{SUBTYPE}/work/terms.json",
        table=f"{SUBTYPE}/tables/interactions.csv",
    log:
        "logs/find_interactions/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("find_interactions", term_rules),
    script:
        "../../scripts/find_interactions.py"


rule fit_outcome_lasso:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        terms=f"{ANALYSIS}/work/terms.json",
    output:
        f"{SUBTYPE}/work/lassos/{{outcome}}.json",
    log:
        "logs/fit_outcome_lasso/{analysis}/{outcome}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_outcome_lasso", keys_and_seed("folds")),
    script:
        "../../scripts/fit_outcome_lasso.py"


rule rank_predictions:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        terms=f"{ANALYSIS}/work/terms.json",
        lassos=outcome_lassos,
    output:
        scores=f"{SUBTYPE}/work/scores.json",
        coefficients=f"{SUBTYPE}/tables/coefficients.csv",
        lassos=f"{SUBTYPE}/tables/lassos.csv",
        correlations=f"{SUBTYPE}/tables/correlations.csv",
        loadings=f"{SUBTYPE}/tables/loadings.csv",
    log:
        "logs/rank_predictions/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("rank_predictions"),
    script:
        "../../scripts/rank_predictions.py"


rule find_clusters:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        scores=f"{ANALYSIS}/work/scores.json",
    output:
        model=f"{SUBTYPE}/model.json",
        solutions=f"{SUBTYPE}/tables/solutions.csv",
        clusters=f"{SUBTYPE}/tables/clusters.csv",
        portrait=f"{SUBTYPE}/tables/portrait.csv",
    log:
        "logs/find_clusters/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("find_clusters", keys_and_seed("k", "chosen_k", "starts", "top_percent")),
    script:
        "../../scripts/find_clusters.py"


rule screen_groups:
    input:
        model=f"{ANALYSIS}/model.json",
        terms=f"{ANALYSIS}/work/terms.json",
        surveys=all_surveys,
    output:
        assignments=f"{SUBTYPE}/patients/assignments.csv",
        groups=f"{SUBTYPE}/tables/groups.csv",
        screening=f"{SUBTYPE}/tables/screening.csv",
        auc=f"{SUBTYPE}/tables/auc.csv",
        symptoms=f"{SUBTYPE}/tables/symptoms.csv",
    log:
        "logs/screen_groups/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("screen_groups", keys("all_datasets")),
    script:
        "../../scripts/screen_groups.py"


rule crossfit_trees:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
    output:
        f"{SUBTYPE}/work/crossfit_forests.json",
    log:
        "logs/crossfit_trees/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("crossfit_trees", keys_and_seed("trees", "crossfit_folds")),
    script:
        "../../scripts/crossfit_trees.py"


rule crossfit_lassos:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        forests=f"{ANALYSIS}/work/crossfit_forests.json",
    output:
        f"{SUBTYPE}/work/crossfit_lassos.json",
    log:
        "logs/crossfit_lassos/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(
            "crossfit_lassos", lambda wildcards: term_rules(wildcards) | keys_and_seed("folds")(wildcards)
        ),
    script:
        "../../scripts/crossfit_lassos.py"


rule crossfit_clusters:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        lassos=f"{ANALYSIS}/work/crossfit_lassos.json",
    output:
        screening=f"{SUBTYPE}/tables/screening_out_of_fold.csv",
        auc=f"{SUBTYPE}/tables/auc_out_of_fold.csv",
    log:
        "logs/crossfit_clusters/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("crossfit_clusters", keys_and_seed("k", "chosen_k", "starts", "top_percent")),
    script:
        "../../scripts/crossfit_clusters.py"


rule resample_outcome_lassos:
    input:
        plan=f"{ANALYSIS}/work/plan.json",
        training=training_survey,
        terms=f"{ANALYSIS}/work/terms.json",
        lassos=outcome_lassos,
    output:
        f"{SUBTYPE}/work/resamples/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_outcome_lassos/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_outcome_lassos", keys_and_seed()),
    script:
        "../../scripts/resample_outcome_lassos.py"


rule count_selected_terms:
    input:
        coefficients=f"{ANALYSIS}/tables/coefficients.csv",
        lassos=f"{ANALYSIS}/work/crossfit_lassos.json",
        batches=lambda wildcards: resample_batches(wildcards, "resamples", analysis_of(wildcards).bootstrap),
    output:
        f"{SUBTYPE}/tables/selection.csv",
    log:
        "logs/count_selected_terms/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("count_selected_terms", keys("bootstrap")),
    script:
        "../../scripts/count_selected_terms.py"


rule plot_subtypes:
    input:
        lambda wildcards: tables_of(wildcards.analysis, ["clusters", "solutions", "screening", "screening_out_of_fold"]),
    output:
        profiles=multiext(f"{SUBTYPE}/figures/cluster_profiles", *FIGURE_FORMATS),
        risks=multiext(f"{SUBTYPE}/figures/relative_risks", *FIGURE_FORMATS),
    log:
        "logs/plot_subtypes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_subtypes", figure_size),
    script:
        "../../scripts/plot_subtypes.py"


rule describe_subtypes:
    input:
        training=training_survey,
        tables=lambda wildcards: tables_of(wildcards.analysis, SUBTYPES_TABLES),
        figures=lambda wildcards: subtypes_figures(wildcards.analysis, [".png"]),
    output:
        f"{SUBTYPE}/work/section.json",
    log:
        "logs/describe_subtypes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_subtypes", all_settings),
    script:
        "../../scripts/describe_subtypes.py"
