"""Gather the trials that were left out, and say how often each term was selected."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, replicate)
