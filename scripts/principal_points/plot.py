"""Draw the figures of principal points."""

from moodcourse.analyses.principal_points.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

run_drawing(snakemake, plot)
