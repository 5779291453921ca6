"""Gather the results of the trials that were left out, and average them."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.pooling import in_order, pool_trials
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    trials = in_order([read_frame(path) for path in snakemake.input])
    write_table(trials, snakemake.output.trials)
    write_table(pool_trials(trials), snakemake.output.summary)
