"""Draw the figures of subtypes."""

from moodcourse.analyses.subtypes.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

run_drawing(snakemake, plot)
