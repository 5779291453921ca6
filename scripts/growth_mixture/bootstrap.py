"""Find the classes and the latent classes again in one batch of resamples."""

from moodcourse.analyses.growth_mixture.stages.bootstrap import bootstrap
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, bootstrap)
