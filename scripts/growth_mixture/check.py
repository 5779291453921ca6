"""Test the classes against a continuum, and place the principal points of the mixture."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.check import check
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, check)
