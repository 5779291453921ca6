"""Score the held-out patients and each validation study with the frozen models."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.stages.validate import validate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, validate)
