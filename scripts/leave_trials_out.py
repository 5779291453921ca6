"""Repeat the whole fitting procedure without each of one job's trials, and judge it on that trial."""

from typing import TYPE_CHECKING

import pandas as pd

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
    weeks = plan.outcome_weeks[: 1 if settings["leave_one_trial_out"] == "primary" else None]
    share = slice(int(snakemake.wildcards.job), None, settings["jobs"])
    tables = [
        leave_trials_out(procedure, patients, settings["target"], week, settings["models"], share) for week in weeks
    ]
    pd.concat(tables).to_parquet(snakemake.output[0], index=False)
