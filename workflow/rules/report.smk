# The report, and what a finished run records about itself.

from snakemake import __version__ as SNAKEMAKE_VERSION
from snakemake.sourcecache import LocalSourceFile

from moodcourse.jobs.captions import caption_file, place_in_report

SECTIONS = expand("results/analyses/{analysis}/work/section.json", analysis=PROJECT.analyses)
SECTIONS += expand(f"{COMPARISON}/work/section.json", dataset=COMPARED)
SECTIONS += expand(f"{DATASET}/work/section.json", dataset=PROJECT.datasets)
TARGETS["report"] += ["results/report.html", "results/tables.docx", "results/tables.xlsx"]


RESULTS = list(dict.fromkeys(path for paths in TARGETS.values() for path in paths))
PROVENANCE = "results/provenance.json"
RESOLVED_CONFIG = "results/config.yaml"
CAPTIONS = "results/work/captions"
TARGETS["provenance"] = [PROVENANCE, RESOLVED_CONFIG]


def provenance_settings(wildcards):
    return {
        # As text, since settings are sorted by key, and the report follows the config's order.
        "config": PROJECT.model_dump_json(serialize_as_any=True),
        "inputs": {path: digest for name in PROJECT.datasets for path, digest in source_checksums(name).items()},
        "workflow_code": code_digest(*(path for path in SCRIPTS.glob("*/*.py") if path.parent.name != "moodcourse")),
        "snakemake": SNAKEMAKE_VERSION,
        "installed_by": "conda" if USES_CONDA else "pip",
    }


def marked_for_report(paths):
    """Snakemake also collects marked inputs, so outputs need no marks."""

    def marked(path):
        if not (place := place_in_report(path)):
            return path
        return report(path, caption=LocalSourceFile(str(caption_file(CAPTIONS, path).resolve())), **place)

    return lambda wildcards: [*map(marked, paths), CAPTIONS]


report: "../report/workflow.rst"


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
    resources:
        **SHORT,
    params:
        settings=settings("report/render_report", lambda wildcards: {"order": [*PROJECT.analyses, *PROJECT.datasets]}),
    script:
        "../../scripts/report/render_report.py"


rule record_provenance:
    input:
        results=RESULTS,
        sections=SECTIONS,
    output:
        record=PROVENANCE,
        config=RESOLVED_CONFIG,
        captions=directory(CAPTIONS),
    log:
        "logs/record_provenance.log",
    conda:
        ENVIRONMENT
    resources:
        **SHORT,
    params:
        settings=settings("report/record_provenance", provenance_settings),
        # A function of `input` is not tracked, so moving the installation reruns nothing.
        source=lambda wildcards, input: str(ROOT),
    script:
        "../../scripts/report/record_provenance.py"
