"""Draw the figures of a growth mixture."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_drawing(snakemake, plot)
