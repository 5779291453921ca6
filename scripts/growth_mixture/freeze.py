"""Find the early cut-offs, and freeze them with the classes."""

from moodcourse.analyses.growth_mixture.stages.freeze import freeze
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, freeze)
