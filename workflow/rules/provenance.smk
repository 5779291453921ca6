include: "provenance_plan.smk"


report: "../report/workflow.rst"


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
    params:
        settings=settings("record_provenance", provenance_settings),
        # A function of `input` is not tracked, so moving the installation reruns nothing.
        source=lambda wildcards, input: str(ROOT),
    script:
        "../../scripts/record_provenance.py"
