"""Describe each survey's sample, predictors and outcomes, and account for every respondent."""

from moodcourse.analyses.subtypes.stages.count import count
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, count)
