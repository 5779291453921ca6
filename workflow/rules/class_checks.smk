# Checks on the chosen classes of a growth mixture. Their stability is in stability.smk.


rule seek_valleys:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
    output:
        [f"{MIXTURE}/tables/{name}.csv" for name in CONTINUUM_TABLES],
    log:
        "logs/seek_valleys/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("seek_valleys", keys_and_seed()),
    script:
        "../../scripts/seek_valleys.py"


rule shift_leavers:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
        estimates=lambda wildcards: tables_of(wildcards.analysis, ["shares", "nnt"]),
    output:
        [f"{MIXTURE}/tables/{name}.csv" for name in DROPOUT_TABLES],
    log:
        "logs/shift_leavers/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("shift_leavers", keys_and_seed("dropout_shifts")),
    script:
        "../../scripts/shift_leavers.py"


rule place_mixture_points:
    input:
        model=f"{ANALYSIS}/work/classes.json",
        training=training_files,
    output:
        f"{MIXTURE}/tables/points.csv",
        f"{MIXTURE}/tables/point_curves.csv",
        f"{MIXTURE}/patients/point_assignments.csv",
    log:
        "logs/place_mixture_points/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("place_mixture_points", keys("principal_points")),
    script:
        "../../scripts/place_mixture_points.py"


rule plot_class_checks:
    input:
        lambda wildcards: tables_of(wildcards.analysis, CONTINUUM_TABLES + DROPOUT_TABLES),
    output:
        [f"{MIXTURE}/figures/{name}{suffix}" for name in CLASS_CHECK_FIGURES for suffix in FIGURE_FORMATS],
    log:
        "logs/plot_class_checks/{analysis}.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("plot_class_checks", figure_size),
    script:
        "../../scripts/plot_class_checks.py"
