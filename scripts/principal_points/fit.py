"""Fit the distribution of curves, and test whether baseline covariates move it."""

from moodcourse.analyses.principal_points.stages.fit import fit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit)
