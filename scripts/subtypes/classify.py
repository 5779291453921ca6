"""Apply the frozen model to every survey: groups, screening statistics and symptoms."""

from moodcourse.analyses.subtypes.stages.classify import classify
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, classify)
