"""Write the report's section on a PCA population model."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.describe import describe
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, describe)
