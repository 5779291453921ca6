"""Choose the terms, fit each outcome's lasso, and check its predictions for one common factor."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.stages.fit import fit
from moodcourse.jobs.stages import run_stage

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

run_stage(snakemake, fit)
