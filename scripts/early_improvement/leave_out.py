"""Repeat the whole fitting procedure without each of one batch of trials, and judge it on that trial."""

from moodcourse.analyses.early_improvement.stages.leave_out import leave_out
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, leave_out)
