"""Score patients with models that never saw them: held out, out of fold, or in another study."""

from moodcourse.analyses.early_improvement.stages.validate import validate
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, validate)
