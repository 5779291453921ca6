"""Fit every latent class model from many starts."""

from moodcourse.analyses.growth_mixture.stages.fit_latent import fit_latent
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit_latent)
