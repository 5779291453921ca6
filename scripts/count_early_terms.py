"""Say how often each term was selected over the resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.pooling import selection_frequencies
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_table(selection_frequencies([read_frame(path) for path in snakemake.input]), snakemake.output[0])
