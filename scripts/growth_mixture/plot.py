"""Draw the figures of a growth mixture."""

from moodcourse.analyses.growth_mixture.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

run_drawing(snakemake, plot)
