"""Repeat the lasso of the primary outcome, at its chosen penalty, on one batch of resamples."""

from moodcourse.analyses.early_improvement.stages.reselect import reselect
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, reselect)
