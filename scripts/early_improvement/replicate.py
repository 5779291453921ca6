"""Gather the trials that were left out, and say how often each term was selected."""

from moodcourse.analyses.early_improvement.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, replicate)
