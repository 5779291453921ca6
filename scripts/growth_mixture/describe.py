"""Write the report's section on a growth mixture."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.describe import describe
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, describe)
