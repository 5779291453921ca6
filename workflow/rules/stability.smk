# Every grouping is found again: in batches of resamples, and without each trial.


include: "stability_plan.smk"


rule resample_partition:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_files,
    output:
        f"{PARTITION}/work/stability/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_partition/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_partition", keys_and_seed()),
    script:
        "../../scripts/resample_partition.py"


rule replicate_partition:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_files,
        batches=stability_batches,
    output:
        [f"{PARTITION}/tables/{name}.csv" for name in STABILITY_TABLES],
    log:
        "logs/replicate_partition/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("replicate_partition", with_resamples(keys_and_seed())),
    script:
        "../../scripts/replicate_partition.py"


rule resample_classes:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
        latent=LATENT_FITS,
    output:
        f"{MIXTURE}/work/stability/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_classes/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_classes", LATENT_CHOICE),
    script:
        "../../scripts/resample_classes.py"


rule replicate_classes:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
        latent=LATENT_FITS,
        batches=stability_batches,
    output:
        [f"{MIXTURE}/tables/{name}.csv" for name in STABILITY_TABLES],
    log:
        "logs/replicate_classes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("replicate_classes", with_resamples(LATENT_CHOICE)),
    script:
        "../../scripts/replicate_classes.py"


rule resample_subtypes:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_survey,
        terms=f"{ANALYSIS}/work/terms.json",
    output:
        f"{SUBTYPE}/work/stability/{{first,[0-9]+}}-{{last,[0-9]+}}.parquet",
    log:
        "logs/resample_subtypes/{analysis}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("resample_subtypes", keys_and_seed()),
    script:
        "../../scripts/resample_subtypes.py"


rule replicate_subtypes:
    input:
        model=f"{ANALYSIS}/model.json",
        training=training_survey,
        terms=f"{ANALYSIS}/work/terms.json",
        batches=stability_batches,
    output:
        [f"{SUBTYPE}/tables/{name}.csv" for name in STABILITY_TABLES],
    log:
        "logs/replicate_subtypes/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("replicate_subtypes", with_resamples(keys_and_seed())),
    script:
        "../../scripts/replicate_subtypes.py"


rule plot_stability:
    input:
        summary=f"{ANALYSIS}/tables/stability.csv",
        bands=f"{ANALYSIS}/tables/stability_bands.csv",
    output:
        multiext(f"{ANALYSIS}/figures/stability", *FIGURE_FORMATS),
    log:
        "logs/plot_stability/{analysis}.log",
    wildcard_constraints:
        analysis=one_of([*PARTITIONS, *MIXTURES, *PROJECT.analyses_using("subtypes")]),
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_stability", stability_look),
    script:
        "../../scripts/plot_stability.py"
