"""Cluster again without each fold, and judge the groups that the folds are put in."""

from moodcourse.analyses.subtypes.stages.validate import validate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, validate)
