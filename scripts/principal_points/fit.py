"""Fit the distribution of curves, and test whether baseline covariates move it."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.fit import fit
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit)
