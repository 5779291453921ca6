"""Score the held-out patients and each validation study with the frozen models."""

from moodcourse.analyses.early_improvement.stages.validate import validate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, validate)
