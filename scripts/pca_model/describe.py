"""Write the report's section on a PCA population model."""

from moodcourse.analyses.pca_model.stages.describe import describe
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, describe)
