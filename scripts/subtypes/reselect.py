"""Refit the lassos, at their chosen penalties, on one batch of resamples of PSUs."""

from moodcourse.analyses.subtypes.stages.reselect import reselect
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, reselect)
