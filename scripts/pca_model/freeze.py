"""Choose the number of components, and store that model with its tables."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.freeze import freeze
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, freeze)
