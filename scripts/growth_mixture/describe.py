"""Write the report's section on a growth mixture."""

from moodcourse.analyses.growth_mixture.stages.describe import describe
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, describe)
