"""Fit and cross-validate every number of components."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.stages.fit import fit
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit)
