"""Fit every growth mixture from many starts."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.fit import fit
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit)
