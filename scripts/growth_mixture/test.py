"""Turn the simulated statistics into p-values for the number of classes."""

from moodcourse.analyses.growth_mixture.stages.test import test
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, test)
