"""Write the report's section on early improvement."""

from moodcourse.analyses.early_improvement.stages.describe import describe
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, describe)
