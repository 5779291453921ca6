"""Apply the inclusion rules, and draw the one split of all patients."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.prepare import prepare
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, prepare)
