"""Apply the inclusion rules, and draw the one split of all patients."""

from moodcourse.analyses.early_improvement.stages.prepare import prepare
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, prepare)
