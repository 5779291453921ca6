"""Cluster again without each fold, and judge the groups that the folds are put in."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.validate import validate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, validate)
