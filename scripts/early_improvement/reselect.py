"""Repeat the lasso of the primary outcome, at its chosen penalty, on one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.reselect import reselect
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, reselect)
