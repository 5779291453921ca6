"""Apply the frozen model to every data set, and check how well it predicts."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.validate import validate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, validate)
