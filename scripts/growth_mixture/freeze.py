"""Find the early cut-offs, and freeze them with the classes."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.freeze import freeze
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, freeze)
