"""Write the report's section on early improvement."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.describe import describe
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, describe)
