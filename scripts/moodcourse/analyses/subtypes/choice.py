"""Choose among the cluster solutions by how well their three merged groups tell the observed outcomes apart."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodcourse.analyses.subtypes.adverse import learn_criteria
from moodcourse.analyses.subtypes.clusters import find_centres
from moodcourse.analyses.subtypes.model import Centres, FittedSubtypes, groups_of, merged_groups, nearest
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.scores import Lasso, Score, profiles
from moodcourse.arrays import Floats
from moodcourse.config.subtypes import SubtypesConfig

# In percentiles. An outcome that is merely unrelated to the groups moves by about this much.
NEGLIGIBLE_FALL = 5


class Clustering(NamedTuple):
    model: FittedSubtypes
    solutions: dict[int, Centres]
    aucs: pd.DataFrame


def cluster(
    sample: Sample, lassos: Sequence[Lasso], counts: Sequence[int], settings: SubtypesConfig, seed: int
) -> Clustering:
    """Every step from the lassos to the frozen model."""
    scores = [Score.learn(lasso, sample) for lasso in lassos]
    solutions = find_centres(profiles(scores, sample.answers), sample.design.weight, counts, settings.starts, seed)
    model, aucs = choose_solution(sample, Plan.of(settings), scores, solutions, settings.top_percent, settings.chosen_k)
    return Clustering(model, solutions, aucs)


def choose_solution(
    sample: Sample,
    plan: Plan,
    scores: Sequence[Score],
    solutions: Mapping[int, Centres],
    top_percent: Sequence[float],
    chosen_k: int | None = None,
) -> tuple[FittedSubtypes, pd.DataFrame]:
    """The model, and each solution's AUCs. Every outcome counts equally in the mean, and a tie goes to the lower k."""
    criteria = learn_criteria(sample, top_percent)
    points = profiles(scores, sample.answers)
    groups = {k: groups_of(centres, points).astype(float) for k, centres in sorted(solutions.items())}
    table = pd.DataFrame(
        [(k, each.outcome, each.label, each.discrimination(sample, groups[k])) for k in groups for each in criteria],
        columns=["k", "outcome", "label", "auc"],
    )
    mean = table.groupby(["k", "outcome"])["auc"].mean().groupby("k").mean()
    chosen = chosen_k or int(mean.fillna(0).round(12).idxmax())
    table = table.assign(
        mean_auc=table["k"].map(mean),
        consistent=table["k"].map({k: _is_consistent(centres) for k, centres in solutions.items()}),
        chosen=table["k"] == chosen,
        note=table["k"].map({k: _shortfall(k, len(centres)) for k, centres in solutions.items()}),
    )
    risk_bands = _rise_together(points, groups[chosen], sample.design.weight)
    return FittedSubtypes(plan, tuple(scores), solutions[chosen], criteria, risk_bands=risk_bands), table


def _rise_together(points: Floats, groups: Floats, weight: Floats) -> bool:
    """Whether no outcome's mean percentile falls from one group to a later one."""
    means = [np.average(points[groups == each], axis=0, weights=weight[groups == each]) for each in np.unique(groups)]
    return bool((np.maximum.accumulate(means) - means <= NEGLIGIBLE_FALL).all())


def clusters_table(sample: Sample, scores: Sequence[Score], solutions: Mapping[int, Centres]) -> pd.DataFrame:
    rows = []
    points = profiles(scores, sample.answers)
    weight = sample.design.weight
    for k, centres in solutions.items():
        cluster = nearest(centres, points)
        for number, (centre, group) in enumerate(zip(centres, merged_groups(len(centres)), strict=True)):
            size = (np.sum(cluster == number), weight[cluster == number].sum() / weight.sum())
            rows += [
                (k, number + 1, group, *size, each.lasso.outcome, at) for each, at in zip(scores, centre, strict=True)
            ]
    return pd.DataFrame(rows, columns=["k", "cluster", "group", "n", "share", "outcome", "mean_percentile"])


def _is_consistent(centres: Centres) -> bool:
    """Whether one cluster is lowest on every outcome and one is highest, as merging the others supposes."""
    table = np.array(centres)
    return bool((table >= table[0] - 1e-9).all() and (table <= table[-1] + 1e-9).all())


def _shortfall(k: int, clusters: int) -> str:
    if clusters == 1:
        return "everyone has the same predictions, so there are no clusters"
    return f"the predictions take only {clusters} patterns, each a cluster" if clusters < k else ""
