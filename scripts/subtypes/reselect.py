"""Refit the lassos, at their chosen penalties, on one batch of resamples of PSUs."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.reselect import reselect
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, reselect)
