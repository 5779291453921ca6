"""Fit every model of every outcome to the training patients, and freeze them."""

from moodcourse.analyses.early_improvement.stages.fit import fit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit)
