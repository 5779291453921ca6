"""Write the report's section on subtypes."""

from moodcourse.analyses.subtypes.stages.describe import describe
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, describe)
