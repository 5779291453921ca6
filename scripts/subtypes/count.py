"""Describe each survey's sample, predictors and outcomes, and account for every respondent."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.count import count
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, count)
