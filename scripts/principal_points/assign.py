"""Classify each data set's patients under every k."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.assign import assign
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, assign)
