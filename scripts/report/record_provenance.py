"""Record what the results were made from, and caption them for Snakemake's own report."""

import json
from pathlib import Path

import yaml

from moodcourse.jobs.captions import write_captions
from moodcourse.jobs.job import job
from moodcourse.jobs.provenance import describe_run
from moodcourse.storage import read_json, write_json

with job(snakemake) as settings:
    files = snakemake.input
    output = snakemake.output
    resolved = yaml.safe_dump(json.loads(settings["config"]), sort_keys=False, allow_unicode=True)
    Path(output.config).write_text(resolved, "utf-8")
    write_json(describe_run(settings, files.results, Path(snakemake.params.source)), output.record)
    write_captions([*files.results, output.record, output.config], map(read_json, files.sections), output.captions)
