"""Simulate one batch of likelihood-ratio statistics."""

from moodcourse.analyses.growth_mixture.stages.simulate import simulate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, simulate)
