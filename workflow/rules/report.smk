SECTIONS = expand(f"{ANALYSIS}/work/section.json", analysis=PROJECT.analyses)
SECTIONS += expand(f"{COMPARISON}/work/section.json", dataset=COMPARED)
SECTIONS += expand(f"{DATASET}/work/section.json", dataset=PROJECT.datasets)
TARGETS["report"] += ["results/report.html", "results/tables.docx", "results/tables.xlsx"]


rule render_report:
    input:
        SECTIONS,
    output:
        page="results/report.html",
        word="results/tables.docx",
        workbook="results/tables.xlsx",
    log:
        "logs/render_report.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("render_report", lambda wildcards: {"order": [*PROJECT.analyses, *PROJECT.datasets]}),
    script:
        "../../scripts/render_report.py"
