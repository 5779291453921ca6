"""The effect of treatment, the classes' estimates and members, and how far drop-out could move them."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.estimate import estimate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, estimate)
