"""Draw the figures of early improvement."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_drawing(snakemake, plot)
