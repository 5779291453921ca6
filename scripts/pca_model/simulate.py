"""Run one batch of replicates of the paper's simulation study."""

from moodcourse.analyses.pca_model.stages.simulate import simulate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, simulate)
