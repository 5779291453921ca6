"""Find the partition again without each trial, and combine the resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.replicate import replicate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, replicate)
