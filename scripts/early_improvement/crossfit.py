"""Repeat the whole fitting procedure without each fold, unless patients were held out."""

from moodcourse.analyses.early_improvement.stages.crossfit import crossfit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, crossfit)
