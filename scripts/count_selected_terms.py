"""Count how often each term is selected, over folds and over resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.coefficients import selection_table
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.analyses.subtypes.stored import load
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    coefficients, by_fold = read_table(snakemake.input.coefficients), load(list[list[Lasso]], snakemake.input.lassos)
    table = selection_table(coefficients, by_fold, [read_frame(path) for path in snakemake.input.batches])
    write_table(table, snakemake.output[0], bool(coefficients["simulated"].any()))
