"""Choose the terms, fit each outcome's lasso, and check its predictions for one common factor."""

from moodcourse.analyses.subtypes.stages.fit import fit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit)
