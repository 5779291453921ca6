"""The effect of treatment, the classes' estimates and members, and how far drop-out could move them."""

from moodcourse.analyses.growth_mixture.stages.estimate import estimate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, estimate)
