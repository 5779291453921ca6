"""Find the partition again without each trial, and combine the resamples."""

from moodcourse.analyses.principal_points.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, replicate)
