"""Find the classes and the latent classes again without each trial, and combine the resamples."""

from moodcourse.analyses.growth_mixture.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, replicate)
