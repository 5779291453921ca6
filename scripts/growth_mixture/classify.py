"""Apply the frozen classes and cut-offs to every data set."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.stages.classify import classify
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, classify)
