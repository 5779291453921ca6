"""Fit the parametric mixed models to all patients, and without each fold."""

from moodcourse.analyses.pca_model.stages.fit_curves import fit_curves
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit_curves)
