"""Turn the simulated statistics into p-values for the number of classes."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.test import test
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, test)
