"""Simulate one batch of likelihood-ratio statistics."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.simulate import simulate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, simulate)
