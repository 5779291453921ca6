include: "growth_mixture_plan.smk"


rule fit_mixture:
    input:
        training=training_files,
    output:
        f"{MIXTURE}/work/fits.json",
    log:
        "logs/fit_mixture/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_mixture", search_settings("bases", "covariance", "random", "classes")),
    script:
        "../../scripts/fit_mixture.py"


rule fit_latent_classes:
    input:
        training=training_files,
    output:
        f"{MIXTURE}/work/latent_fits.json",
    log:
        "logs/fit_latent_classes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("fit_latent_classes", search_settings("latent_classes")),
    script:
        "../../scripts/fit_latent_classes.py"


rule choose_mixture:
    input:
        training=training_files,
        fits=FITS,
    output:
        model=f"{MIXTURE}/work/classes.json",
    log:
        "logs/choose_mixture/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(
            "choose_mixture",
            with_sample(keys(*CHOICE, "labels", "fast_week")),
        ),
    script:
        "../../scripts/choose_mixture.py"


rule refit_by_arm:
    input:
        training=training_files,
        fits=FITS,
    output:
        f"{MIXTURE}/work/by_arm.json",
    log:
        "logs/refit_by_arm/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("refit_by_arm", with_sample(keys_and_seed(*CHOICE, "starts"))),
    script:
        "../../scripts/refit_by_arm.py"


rule tabulate_mixtures:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        fits=FITS,
        latent=LATENT_FITS,
        by_arm=chosen_by_arm,
    output:
        models=f"{MIXTURE}/tables/models.csv",
        curves=f"{MIXTURE}/tables/model_curves.csv",
        starts=f"{MIXTURE}/tables/starts.csv",
    log:
        "logs/tabulate_mixtures/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(
            "tabulate_mixtures",
            keys("classes", "chosen_classes", "latent_classes", "chosen_latent_classes", "min_class_share", "by_arm"),
        ),
    script:
        "../../scripts/tabulate_mixtures.py"


rule resample_likelihood_ratio:
    input:
        training=training_files,
        fits=FITS,
    output:
        f"{MIXTURE}/work/likelihood_ratio/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_likelihood_ratio/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_likelihood_ratio", with_sample(keys_and_seed(*CHOICE))),
    script:
        "../../scripts/resample_likelihood_ratio.py"


rule summarise_likelihood_ratio:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        batches=chosen_likelihood_ratios,
    output:
        f"{MIXTURE}/tables/likelihood_ratio.csv",
    log:
        "logs/summarise_likelihood_ratio/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("summarise_likelihood_ratio", resamples_for("likelihood_ratio")),
    script:
        "../../scripts/summarise_likelihood_ratio.py"


rule assign_classes:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        datasets=all_dataset_files,
    output:
        assignments=f"{MIXTURE}/patients/assignments.csv",
        means=f"{MIXTURE}/tables/fitted_means.csv",
        sizes=f"{MIXTURE}/tables/classes.csv",
        flow=f"{MIXTURE}/tables/flow.csv",
    log:
        "logs/assign_classes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("assign_classes", keys("all_datasets")),
    script:
        "../../scripts/assign_classes.py"


rule estimate_classes:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
    output:
        f"{MIXTURE}/tables/estimates.csv",
        f"{MIXTURE}/tables/class_curves.csv",
        f"{MIXTURE}/tables/shares.csv",
        f"{MIXTURE}/tables/nnt.csv",
        f"{MIXTURE}/tables/arm_curves.csv",
        f"{MIXTURE}/tables/class_falls.csv",
    log:
        "logs/estimate_classes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("estimate_classes"),
    script:
        "../../scripts/estimate_classes.py"


rule characterise_classes:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
    output:
        baseline=f"{MIXTURE}/tables/baseline.csv",
        arms=f"{MIXTURE}/tables/arms.csv",
        response=f"{MIXTURE}/tables/response.csv",
        course=f"{MIXTURE}/tables/course.csv",
        withdrawals=f"{MIXTURE}/tables/withdrawals.csv",
        events=f"{MIXTURE}/tables/adverse_events.csv",
    log:
        "logs/characterise_classes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("characterise_classes", class_characteristics),
    script:
        "../../scripts/characterise_classes.py"


rule explain_endpoint:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
        fits=FITS,
    output:
        f"{MIXTURE}/tables/variance_explained.csv",
    log:
        "logs/explain_endpoint/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("explain_endpoint", keys_and_seed("starts")),
    script:
        "../../scripts/explain_endpoint.py"


rule compare_latent_classes:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
        fits=LATENT_FITS,
    output:
        f"{MIXTURE}/tables/latent_curves.csv",
        f"{MIXTURE}/tables/cross_classification.csv",
        f"{MIXTURE}/tables/latent_agreement.csv",
    log:
        "logs/compare_latent_classes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(
            "compare_latent_classes", keys("latent_classes", "chosen_latent_classes", "min_class_share")
        ),
    script:
        "../../scripts/compare_latent_classes.py"


rule search_rules:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
    output:
        model=f"{MIXTURE}/model.json",
        roc=f"{MIXTURE}/tables/roc.csv",
    log:
        "logs/search_rules/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("search_rules", keys("prediction_weeks")),
    script:
        "../../scripts/search_rules.py"


rule resample_rules:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_files,
    output:
        f"{MIXTURE}/work/rules/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_rules/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_rules", keys_and_seed()),
    script:
        "../../scripts/resample_rules.py"


rule judge_rules:
    input:
        model=f"{ANALYSIS}/model.json",
        datasets=all_dataset_files,
        batches=rule_resamples,
    output:
        f"{MIXTURE}/tables/prediction_rules.csv",
    log:
        "logs/judge_rules/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("judge_rules", resamples_for("cutoffs")),
    script:
        "../../scripts/judge_rules.py"


rule plot_classes:
    input:
        dataset=files_of(["{dataset}"]),
        assignments=f"{ANALYSIS}/patients/assignments.csv",
        tables=lambda wildcards: tables_of(wildcards.analysis, ["class_curves", "arm_curves", "fitted_means"]),
    output:
        multiext(f"{MIXTURE}/figures/classes_{{dataset}}", *FIGURE_FORMATS),
    log:
        "logs/plot_classes/{analysis}/{dataset}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_classes", figure_size),
    script:
        "../../scripts/plot_classes.py"


rule plot_fits:
    input:
        training=training_files,
        tables=lambda wildcards: tables_of(wildcards.analysis, ["models", "model_curves", "starts"]),
    output:
        [f"{MIXTURE}/figures/{name}{suffix}" for name in FIT_FIGURES for suffix in FIGURE_FORMATS],
    log:
        "logs/plot_fits/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_fits", figure_size),
    script:
        "../../scripts/plot_fits.py"


rule plot_mixture:
    input:
        training=training_files,
        tables=lambda wildcards: tables_of(wildcards.analysis, MIXTURE_DRAWINGS[wildcards.drawing]),
    output:
        multiext(f"{MIXTURE}/figures/{{drawing}}", *FIGURE_FORMATS),
    log:
        "logs/plot_mixture/{analysis}/{drawing}.log",
    wildcard_constraints:
        drawing=one_of(MIXTURE_DRAWINGS),
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_mixture", figure_size),
    script:
        "../../scripts/plot_mixture.py"


rule describe_mixture:
    input:
        training=training_files,
        model=f"{ANALYSIS}/work/classes.json",
        tables=lambda wildcards: growth_mixture_tables(wildcards.analysis),
        figures=lambda wildcards: growth_mixture_figures(wildcards.analysis, [".png"]),
    output:
        f"{MIXTURE}/work/section.json",
    log:
        "logs/describe_mixture/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("describe_mixture", all_settings),
    script:
        "../../scripts/describe_mixture.py"
