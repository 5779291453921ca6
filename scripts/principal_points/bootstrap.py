"""Find the partition again in one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.bootstrap import bootstrap
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, bootstrap)
