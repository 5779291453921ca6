TARGETS["report"] += ["results/report.html"]


rule render_report:
    input:
        sections=[SECTIONS[name] for name in PROJECT.analyses],
        datasets=files_of(PROJECT.datasets),
        flows=expand(f"{DATASET}/tables/flow.csv", dataset=PROJECT.datasets),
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
