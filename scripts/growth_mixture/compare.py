"""Set the chosen model beside the others: every mixture, the latent classes, and refits within each arm."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.compare import compare
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, compare)
