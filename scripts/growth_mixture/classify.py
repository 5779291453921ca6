"""Apply the frozen classes and cut-offs to every data set."""

from moodcourse.analyses.growth_mixture.stages.classify import classify
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, classify)
