"""Grow the trees and fit the lassos again without each fold."""

from moodcourse.analyses.subtypes.stages.crossfit import crossfit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, crossfit)
