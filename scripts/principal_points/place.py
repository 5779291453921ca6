"""Place the principal points for every k, and freeze the chosen ones."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.stages.place import place
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, place)
