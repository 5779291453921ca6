"""Out-of-fold results: each fold is classified by clusters, lassos and trees that never saw it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from moodcourse.analyses.subtypes.adverse import learn_criteria
from moodcourse.analyses.subtypes.choice import choose_solution
from moodcourse.analyses.subtypes.clusters import find_centres
from moodcourse.analyses.subtypes.model import Subtypes
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.scores import Lasso, Score, profiles
from moodcourse.analyses.subtypes.screening import auc_table, screening_table
from moodcourse.arrays import Flags


def cluster_and_choose(
    sample: Sample,
    plan: Plan,
    lassos: Sequence[Lasso],
    *,
    k: Sequence[int],
    chosen_k: int | None,
    starts: int,
    top_percent: Sequence[float],
    seed: int,
) -> Subtypes:
    """Every step from the lassos to the frozen model."""
    scores = [Score.learn(lasso, sample) for lasso in lassos]
    counts = [chosen_k] if chosen_k else k
    solutions = find_centres(profiles(scores, sample.answers), sample.design.weight, counts, starts, seed)
    return choose_solution(sample, plan, scores, solutions, top_percent, chosen_k)[0]


def out_of_fold(
    sample: Sample, folds: Sequence[Flags], models: Sequence[Subtypes], top_percent: Sequence[float]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The screening table of the pooled groups, and the AUCs averaged over folds.

    What counts as a top rate is set on the whole sample, so that these results are about the same outcomes as the
    apparent ones. No fold's model is told of it.
    """
    criteria, pooled, by_fold = learn_criteria(sample, top_percent), np.zeros(len(sample.rows), dtype=np.int64), []
    for rows, model in zip(folds, models, strict=True):
        fold = sample.take(rows)
        pooled[rows], percentiles = model.classify(fold.answers)
        by_fold.append(auc_table(fold, criteria, pooled[rows], percentiles))
    values = pd.concat([table["auc"] for table in by_fold], axis="columns")
    mean, used = values.mean(axis="columns"), values.count(axis="columns")
    reach = stdtrit(used - 1, 0.975) * values.sem(axis="columns")
    aucs = by_fold[0][["outcome", "top_percent", "label", "marker"]].assign(
        n=sum(table["n"] for table in by_fold),
        events=sum(table["events"] for table in by_fold),
        auc=mean,
        auc_low=(mean - reach).clip(0, 1),
        auc_high=(mean + reach).clip(0, 1),
        folds=used,
        note=np.where(used < len(folds), "left out: folds in which no pair of respondents differs in it", ""),
    )
    return screening_table(sample, criteria, pooled), aucs
