"""Draw the figures of early improvement."""

from moodcourse.analyses.early_improvement.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

run_drawing(snakemake, plot)
