"""Estimate the components again on resamples of patients, and pool the simulation study."""

from moodcourse.analyses.pca_model.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, replicate)
