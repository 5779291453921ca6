"""Out-of-fold results: each fold is classified by clusters, lassos and trees that never saw it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from moodcourse.analyses.subtypes.adverse import learn_criteria
from moodcourse.analyses.subtypes.choice import cluster
from moodcourse.analyses.subtypes.conjunctions import with_conjunctions_tested
from moodcourse.analyses.subtypes.folds import held_out
from moodcourse.analyses.subtypes.forest import candidate_terms
from moodcourse.analyses.subtypes.lassos import fit_lassos
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.analyses.subtypes.screening import auc_table, screening_table
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.lasso.folds import CROSS_VALIDATION_WIDENING
from moodcourse.progress import tracked


def learn_lassos(sample: Sample, settings: SubtypesConfig, seed: int) -> list[Lasso]:
    """Trees, terms and lassos, all from these respondents alone."""
    plan = Plan.of(settings)
    terms = candidate_terms(plan, grow_forests(sample, plan, settings.trees, seed), settings)
    return fit_lassos(sample, with_conjunctions_tested(sample, terms), settings.folds, seed)


def lassos_by_fold(sample: Sample, settings: SubtypesConfig, seed: int) -> list[list[Lasso]]:
    folds = held_out(sample, settings.crossfit_folds, seed)
    return [learn_lassos(sample.take(~fold), settings, seed) for fold in tracked(folds, "fold")]


def out_of_fold(
    sample: Sample, lassos: Sequence[Sequence[Lasso]], settings: SubtypesConfig, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The screening table of the pooled groups, and the AUCs averaged over folds.

    What counts as a top rate is set on the whole sample, so that these results are about the same outcomes as the
    apparent ones. No fold's model is told of it.
    """
    folds = held_out(sample, len(lassos), seed)
    counts = [settings.chosen_k] if settings.chosen_k else settings.k
    criteria = learn_criteria(sample, settings.top_percent)
    pooled = np.zeros(len(sample.rows), dtype=np.int64)
    by_fold = []
    for rows, own in zip(folds, tracked(lassos, "fold"), strict=True):
        model = cluster(sample.take(~rows), own, counts, settings, seed).model
        fold = sample.take(rows)
        pooled[rows], percentiles = model.classify(fold.answers)
        by_fold.append(auc_table(fold, criteria, pooled[rows], percentiles))
    values = pd.concat([table["auc"] for table in by_fold], axis="columns")
    mean = values.mean(axis="columns")
    used = values.count(axis="columns")
    # Folds without a model all give 0.5, and that shows no certainty.
    error = values.sem(axis="columns").replace(0, np.nan)
    margin = CROSS_VALIDATION_WIDENING * stdtrit(used - 1, 0.975) * error
    aucs = by_fold[0][["outcome", "top_percent", "label", "marker"]].assign(
        n=sum(table["n"] for table in by_fold),
        events=sum(table["events"] for table in by_fold),
        auc=mean,
        auc_low=(mean - margin).clip(0, 1),
        auc_high=(mean + margin).clip(0, 1),
        folds=used,
        note=np.where(used < len(folds), "left out: folds in which no pair of respondents differs in it", ""),
    )
    screening = screening_table(sample, criteria, pooled)
    for name in ("rr_vs_others", "rr_vs_low"):
        for end in (f"{name}_low", f"{name}_high"):
            screening[end] = screening[name] * (screening[end] / screening[name]) ** CROSS_VALIDATION_WIDENING
    return screening, aucs
