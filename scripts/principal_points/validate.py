"""Describe the chosen groups in every data set, and compare relapse within them."""

from moodcourse.analyses.principal_points.stages.validate import validate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, validate)
