"""Place the principal points for every k, and freeze the chosen ones."""

from moodcourse.analyses.principal_points.stages.place import place
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, place)
