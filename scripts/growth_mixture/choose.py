"""Choose among the growth mixtures, and name the classes."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.choose import choose
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, choose)
