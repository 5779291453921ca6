"""Estimate the components again on resamples of patients, and pool the simulation study."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, replicate)
