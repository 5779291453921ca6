"""Fit every latent class model from many starts."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.fit_latent import fit_latent
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit_latent)
