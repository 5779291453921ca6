"""Draw the figures of a PCA population model."""

from moodcourse.analyses.pca_model.stages.plot import plot
from moodcourse.jobs.drawing import run_drawing

run_drawing(snakemake, plot)
