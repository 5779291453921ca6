"""Write the report's section on principal points."""

from moodcourse.analyses.principal_points.stages.describe import describe
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, describe)
