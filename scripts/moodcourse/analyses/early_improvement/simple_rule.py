"""Early improvement in the total against each outcome, by arm. Nothing is fitted, so every patient counts."""

from collections.abc import Mapping

import pandas as pd

from moodcourse.analyses.early_improvement.model import FittedEarlyImprovement
from moodcourse.analyses.early_improvement.patients import outcome_column
from moodcourse.analyses.early_improvement.tables import SIMPLE_RULE
from moodcourse.evaluation.roc import rule_accuracy


def simple_rule(models: FittedEarlyImprovement, samples: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for dataset, patients in samples.items():
        for outcome, week in models.by_outcome():
            column = outcome_column(outcome, week)
            for group, members in patients.dropna(subset=column).groupby("treatment_group"):
                improved = members["total_improved"].to_numpy() == 1
                observed = members[column].to_numpy() == 1
                rows.append(
                    {"dataset": dataset, "outcome": outcome, "week": week, "treatment_group": group}
                    | {"n": len(members), "events": observed.sum(), "simulated": members["simulated"].all()}
                    | {"n_improved": improved.sum(), "events_improved": observed[improved].sum()}
                    | {"n_not_improved": (~improved).sum(), "events_not_improved": observed[~improved].sum()}
                    | rule_accuracy(improved, observed)
                )
    return SIMPLE_RULE.frame(rows)
