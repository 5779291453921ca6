"""Grow each outcome's ensemble of trees."""

from moodcourse.analyses.subtypes.stages.grow import grow
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, grow)
