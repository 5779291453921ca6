"""Fit every growth mixture from many starts."""

from moodcourse.analyses.growth_mixture.stages.fit import fit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit)
