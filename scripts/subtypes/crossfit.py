"""Grow the trees and fit the lassos again without each fold."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.crossfit import crossfit
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, crossfit)
