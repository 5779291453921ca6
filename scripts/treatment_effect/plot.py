"""Draw the figures of a treatment effect."""

from moodcourse.analyses.treatment_effect.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

run_drawing(snakemake, plot)
