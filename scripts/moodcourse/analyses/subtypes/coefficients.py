"""Tables of the lassos: their ratios, and how often each term is selected."""

from collections import Counter
from collections.abc import Sequence
from math import exp, nan

import pandas as pd

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.analyses.subtypes.terms import indicators, informative, label

MEASURES = {"rate": "rate ratio", "time": "hazard ratio", "binary": "odds ratio"}
UNEARNED = "left out: it adds nothing clear to the main effects"
UNINFORMATIVE = "left out: constant, or no different from an earlier term, among those eligible"


def coefficients_table(sample: Sample, lassos: Sequence[Lasso], candidates: Sequence[Candidate]) -> pd.DataFrame:
    """Every term of every outcome. One that the lasso did not select has the ratio 1."""
    rows = []
    table = indicators([each.conditions for each in candidates], sample.answers)
    for lasso in lassos:
        outcome = sample.outcomes[lasso.outcome]
        offered = [at for at, each in enumerate(candidates) if lasso.outcome not in each.barred_from]
        usable = {offered[at] for at in informative(table[outcome.known][:, offered])}
        effects = {e.conditions: e.log_ratio for e in lasso.effects}
        for position, each in enumerate(candidates):
            note = lasso.note if lasso.penalty is None else "" if position in usable else UNINFORMATIVE
            ratio = nan if note else exp(effects.get(each.conditions, 0))
            if lasso.penalty is not None and position not in offered:
                ratio = 1.0
                note = UNEARNED
            selected = each.conditions in effects
            rows.append(
                (lasso.outcome, label(each.conditions), ratio, MEASURES[outcome.kind], selected, each.origin, note)
            )
    return pd.DataFrame(rows, columns=["outcome", "term", "ratio", "measure", "selected", "origin", "note"])


def lassos_table(sample: Sample, lassos: Sequence[Lasso]) -> pd.DataFrame:
    rows = [
        (each.outcome, MEASURES[sample.outcomes[each.outcome].kind], each.n, len(each.effects), each.penalty, each.note)
        for each in lassos
    ]
    return pd.DataFrame(rows, columns=["outcome", "measure", "n", "terms_selected", "penalty", "note"])


def selection_table(
    coefficients: pd.DataFrame, by_fold: Sequence[Sequence[Lasso]], batches: Sequence[pd.DataFrame]
) -> pd.DataFrame:
    """The share of cross-fitting folds, and of resamples, in which each term is selected."""
    table = coefficients[["outcome", "term", "selected"]].set_index(["outcome", "term"])
    in_folds = [
        (each.outcome, label(effect.conditions)) for fold in by_fold for each in fold for effect in each.effects
    ]
    in_resamples = [pair for batch in batches for pair in zip(batch["outcome"], batch["term"], strict=True)]
    folds, resamples = Counter(in_folds), Counter(in_resamples)
    fitted = [resamples[outcome, ""] for outcome, _ in table.index]
    return table.assign(
        folds=len(by_fold),
        share_of_folds=[folds[key] / len(by_fold) for key in table.index],
        resamples=fitted,
        share_of_resamples=[resamples[key] / n if n else nan for key, n in zip(table.index, fitted, strict=True)],
    ).reset_index()
