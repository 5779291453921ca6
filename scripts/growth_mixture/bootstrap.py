"""Find the classes and the latent classes again in one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.bootstrap import bootstrap
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, bootstrap)
