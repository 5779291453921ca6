"""Read one data set's files into the common layout."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.data.harmonise import harmonise
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    dataset, flow = harmonise(snakemake.wildcards.dataset, settings["dataset"])
    dataset.save(Path(snakemake.output.visits).parent)
    write_table(flow, snakemake.output.flow, dataset.description.simulated)
