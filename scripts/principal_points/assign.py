"""Classify each data set's patients under every k."""

from moodcourse.analyses.principal_points.stages.assign import assign
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, assign)
