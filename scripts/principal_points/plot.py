"""Draw the figures of principal points."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_drawing(snakemake, plot)
