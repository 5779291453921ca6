"""Fit the parametric mixed models to all patients, and without each fold."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.fit_curves import fit_curves
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit_curves)
