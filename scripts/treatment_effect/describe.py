"""Write the report's section on a treatment effect."""

from moodcourse.analyses.treatment_effect.stages.describe import describe
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, describe)
