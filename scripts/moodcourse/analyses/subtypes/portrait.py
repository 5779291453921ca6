"""A shallow tree that says in words who is in the high-risk group."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.tables import PORTRAIT
from moodcourse.analyses.subtypes.terms import indicators, label
from moodcourse.analyses.subtypes.trees import paths, splits_of
from moodcourse.arrays import Flags

DEPTH, SMALLEST_LEAF, LEAST_GAIN = 3, 20, 0.003


def portrait_table(sample: Sample, plan: Plan, high: Flags) -> pd.DataFrame:
    """The leaves, from the one with the greatest share at high risk. Empty if no split helps."""
    columns = indicators(plan.main_effects, sample.answers)
    weight = sample.design.weight
    tree = DecisionTreeClassifier(max_depth=DEPTH, min_samples_leaf=SMALLEST_LEAF, ccp_alpha=LEAST_GAIN, random_state=0)
    leaf = tree.fit(columns, high, weight).apply(columns)
    leading = paths(tree, plan.main_effects, splits_of(tree))
    rows = []
    for node in np.unique(leaf[leaf > 0]):
        mass = weight[leaf == node].sum()
        at_risk = weight[high & (leaf == node)].sum()
        shares = (mass / weight.sum(), at_risk / mass, at_risk / weight[high].sum())
        rows.append((label(leading[node]), np.sum(leaf == node), *shares))
    return PORTRAIT.frame(rows).sort_values("high_risk_share", ascending=False, kind="stable")
