"""Describe the chosen groups in every data set, and compare relapse within them."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.validate import validate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, validate)
