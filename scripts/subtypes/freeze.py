"""Cluster the predictions for each k, and freeze the chosen solution."""

from moodcourse.analyses.subtypes.stages.freeze import freeze
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, freeze)
