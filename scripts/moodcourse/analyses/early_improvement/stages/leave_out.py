"""Repeat the whole fitting procedure without each of one batch of trials, and judge it on that trial."""

import pandas as pd

from moodcourse.analyses.early_improvement.checks.left_out import leave_trials_out
from moodcourse.analyses.early_improvement.fitting import Procedure
from moodcourse.analyses.early_improvement.stages.prepare import PATIENTS, PLAN
from moodcourse.analyses.stage import Batches, Products, Run, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset

LEFT_OUT = Batches("work/trials", lambda settings: settings.trial_batches)


@stage(LEFT_OUT)
def leave_out(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    plan = run[PLAN]
    patients = run[PATIENTS]
    settings = run.settings
    if patients["trial"].nunique() < 2:
        return {LEFT_OUT: pd.DataFrame()}
    procedure = Procedure.of(plan, settings, run.seed)
    targets = [(outcome, week) for week in plan.outcome_weeks for outcome in settings.outcomes]
    results = [
        leave_trials_out(
            procedure, patients, *target, settings.left_out_models, slice(batch, None, settings.trial_batches)
        )
        for target in targets[: 1 if settings.leave_one_trial_out == "primary" else None]
        for batch in run.replicates(LEFT_OUT)
    ]
    return {LEFT_OUT: pd.concat(results)}
