TARGETS["report"] += ["results/report.html"]


rule render_report:
    input:
        expand(f"{ANALYSIS}/work/section.json", analysis=PROJECT.analyses),
        expand(f"{DATASET}/work/section.json", dataset=PROJECT.datasets),
    output:
        "results/report.html",
    log:
        "logs/render_report.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("render_report", lambda wildcards: {"order": [*PROJECT.analyses, *PROJECT.datasets]}),
    script:
        "../../scripts/render_report.py"
