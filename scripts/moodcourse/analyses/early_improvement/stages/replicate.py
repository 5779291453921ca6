"""Gather the trials that were left out, and say how often each term was selected."""

from moodcourse.analyses.early_improvement import tables
from moodcourse.analyses.early_improvement.checks.pooling import in_order, pool_trials, selection_frequencies
from moodcourse.analyses.early_improvement.names import OUTCOME
from moodcourse.analyses.early_improvement.stages.leave_out import LEFT_OUT
from moodcourse.analyses.early_improvement.stages.reselect import SELECTIONS
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset


@stage(tables.TRIALS, tables.TRIALS_SUMMARY, tables.SELECTION)
def replicate(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    made = {table: table.frame() for table in (tables.TRIALS, tables.TRIALS_SUMMARY, tables.SELECTION)}
    if batches := [batch for batch in run.gather(LEFT_OUT) if len(batch)]:
        trials = in_order(batches).groupby([*OUTCOME, "model"]).filter(lambda rows: rows["threshold"].notna().any())
        if len(trials):
            made |= {tables.TRIALS: trials, tables.TRIALS_SUMMARY: pool_trials(trials)}
    if selections := [batch for batch in run.gather(SELECTIONS) if len(batch)]:
        made[tables.SELECTION] = selection_frequencies(selections)
    return made
