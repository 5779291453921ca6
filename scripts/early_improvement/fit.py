"""Fit every model of every outcome to the training patients, and freeze them."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.fit import fit
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit)
