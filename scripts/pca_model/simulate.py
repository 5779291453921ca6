"""Run one batch of replicates of the paper's simulation study."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.simulate import simulate
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, simulate)
