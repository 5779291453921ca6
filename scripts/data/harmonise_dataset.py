"""Read one data set's files into the common layout."""

from pathlib import Path

from moodcourse.data.readers.harmonise import harmonise
from moodcourse.jobs.job import job
from moodcourse.reporting.flow import FLOW

with job(snakemake) as settings:
    dataset, flow = harmonise(snakemake.wildcards.dataset, settings["dataset"])
    dataset.save(Path(snakemake.output.visits).parent)
    FLOW.write(flow, snakemake.output.flow, dataset.description.simulated)
