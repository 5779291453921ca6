"""Choose among the growth mixtures, and name the classes."""

from moodcourse.analyses.growth_mixture.stages.choose import choose
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, choose)
