"""Apply the frozen model to every data set, and check how well it predicts."""

from moodcourse.analyses.pca_model.stages.validate import validate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, validate)
