"""Grow each outcome's ensemble of trees."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.grow import grow
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, grow)
