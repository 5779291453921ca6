"""Set the chosen model beside the others: every mixture, the latent classes, and refits within each arm."""

from moodcourse.analyses.growth_mixture.stages.compare import compare
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, compare)
