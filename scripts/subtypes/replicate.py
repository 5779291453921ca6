"""Find the risk groups again without each survey, and combine the folds and the resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, replicate)
