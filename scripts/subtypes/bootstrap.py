"""Find the risk groups again in one batch of resamples."""

from moodcourse.analyses.subtypes.stages.bootstrap import bootstrap
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, bootstrap)
