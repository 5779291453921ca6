# What a finished run records about itself, and what `snakemake --report` shows.

from snakemake import __version__ as SNAKEMAKE_VERSION
from snakemake.sourcecache import LocalSourceFile

from moodcourse.jobs.captions import caption_file, place_in_report

RESULTS = list(dict.fromkeys(path for paths in TARGETS.values() for path in paths))
PROVENANCE = "results/provenance.json"
RESOLVED_CONFIG = "results/config.yaml"
CAPTIONS = "results/work/captions"
TARGETS["provenance"] = [PROVENANCE, RESOLVED_CONFIG]

if Path(RESOLVED_CONFIG).resolve() in [Path(path).resolve() for path in workflow.configfiles]:
    raise WorkflowError(f"{STOPPED}A run replaces {RESOLVED_CONFIG}. Copy it out of results/, and use the copy.")


def provenance_settings(wildcards):
    return {
        # As text, since settings are sorted by key, and the report follows the config's order.
        "config": PROJECT.model_dump_json(serialize_as_any=True),
        "inputs": {path: digest for name in PROJECT.datasets for path, digest in source_checksums(name).items()},
        "workflow_code": code_digest(*SCRIPTS.glob("*.py")),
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
