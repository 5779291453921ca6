"""Combine the resamples."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.analyses.principal_points.stability import summarise_stability
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    partition = Partition.load(snakemake.input.model)
    summary, bands = summarise_stability(partition, pd.concat(map(read_frame, snakemake.input.batches)))
    write_table(summary, snakemake.output.summary, partition.population.simulated)
    write_table(bands, snakemake.output.bands, partition.population.simulated)
