"""Repeat the whole fitting procedure without each of one job's trials, and judge it on that trial."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.fitting import Procedure
from moodcourse.analyses.early_improvement.left_out import leave_trials_out
from moodcourse.analyses.early_improvement.plan import Plan
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    plan, patients = Plan.from_json(read_json(snakemake.input.plan)), read_frame(snakemake.input.patients)
    procedure = Procedure(plan, **settings["procedure"])
    outcome, week = settings["target"]
    share = slice(int(snakemake.wildcards.job), None, settings["jobs"])
    leave_trials_out(procedure, patients, outcome, week, settings["models"], share).to_parquet(
        snakemake.output[0], index=False
    )
