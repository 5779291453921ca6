"""Cluster the predictions for each k, and freeze the chosen solution."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.freeze import freeze
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, freeze)
