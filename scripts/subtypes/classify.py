"""Apply the frozen model to every survey: groups, screening statistics and symptoms."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.classify import classify
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, classify)
