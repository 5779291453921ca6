"""Give response, remission and drop-out by arm."""

from moodcourse.analyses.treatment_effect.stages.count import count
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, count)
