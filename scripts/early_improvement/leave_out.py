"""Repeat the whole fitting procedure without each of one batch of trials, and judge it on that trial."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.leave_out import leave_out
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, leave_out)
