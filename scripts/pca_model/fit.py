"""Fit and cross-validate every number of components."""

from moodcourse.analyses.pca_model.stages.fit import fit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit)
