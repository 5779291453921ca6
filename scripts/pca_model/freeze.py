"""Choose the number of components, and store that model with its tables."""

from moodcourse.analyses.pca_model.stages.freeze import freeze
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, freeze)
