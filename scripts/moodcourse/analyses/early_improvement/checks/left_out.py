"""Leave-one-trial-out validation of the whole fitting procedure."""

from collections.abc import Sequence

import pandas as pd

from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome
from moodcourse.analyses.early_improvement.patients import outcome_column
from moodcourse.analyses.early_improvement.performance import measures
from moodcourse.progress import tracked


def leave_trials_out(
    procedure: Procedure,
    patients: pd.DataFrame,
    outcome: str,
    week: float,
    models: Sequence[str],
    share: slice = slice(None),
) -> pd.DataFrame:
    """One row per trial and model, judged on the trial's treated patients. `share` picks among the trials.

    The split has no part here: each fit uses all patients of the other trials.
    """
    rows = []
    known = patients.dropna(subset=outcome_column(outcome, week))
    for trial in tracked(patients["trial"].unique()[share], "trial"):
        inside = known["trial"] == trial
        treated = known[inside & known["treated"]]
        # A trial with no one to judge still gets its rows, but is not worth a fit.
        others = known[~inside] if len(treated) else known[:0]
        for fit in (each.fit for each in fit_outcome(procedure, others, outcome, week, models)):
            row = {"trial": trial} | fit.key | measures(fit, treated[fit.applies_to(treated)])
            rows.append(row if len(treated) else row | {"note": "no treated patient has this outcome"})
    return pd.DataFrame(rows).assign(simulated=procedure.plan.simulated)
