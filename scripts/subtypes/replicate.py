"""Find the risk groups again without each survey, and combine the folds and the resamples."""

from moodcourse.analyses.subtypes.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, replicate)
