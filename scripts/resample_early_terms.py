"""Repeat the lasso at its chosen penalty on one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.fitting import Procedure
from moodcourse.analyses.early_improvement.plan import Plan
from moodcourse.analyses.early_improvement.results import load_fitted
from moodcourse.analyses.early_improvement.selection import resample_selection
from moodcourse.data.frames import read_frame
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    plan, patients = Plan.from_json(read_json(snakemake.input.plan)), read_frame(snakemake.input.patients)
    fits = [each.fit for each in load_fitted(snakemake.input.fits) if each.fit.week == plan.outcome_weeks[0]]
    replicates = batch_of(snakemake.wildcards)
    counts = resample_selection(
        Procedure(plan, **settings["procedure"]), patients[~patients["held_out"]], fits, replicates
    )
    counts.to_parquet(snakemake.output[0], index=False)
