"""Test the classes against a continuum, and place the principal points of the mixture."""

from moodcourse.analyses.growth_mixture.stages.check import check
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, check)
