"""Find the partition again in one batch of resamples."""

from moodcourse.analyses.principal_points.stages.bootstrap import bootstrap
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, bootstrap)
