"""What an ensemble of trees found, and the candidate terms that follow from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.terms import Condition, Term, conjunction, label, sub_conjunctions
from moodcourse.config.subtypes import SubtypesConfig, conditions_of
from moodcourse.errors import Refusal

# A tree is its splits from the root down, each as the conjunction that defines its riskier side.
Tree = tuple[Term, ...]
Forests = dict[str, list[Tree]]
MAX_TERMS = 1000


@dataclass(frozen=True)
class Candidate:
    conditions: Term
    origin: str
    barred_from: tuple[str, ...] = ()
    """The outcomes for which this conjunction adds nothing to the main effects."""


def recurrences(forests: Forests) -> dict[Term, dict[str, float]]:
    """For each conjunction of two or more conditions, the share of each outcome's trees that have it."""
    shares: dict[Term, dict[str, float]] = {}
    for outcome, trees in forests.items():
        for term, count in Counter(term for tree in trees for term in set(tree) if len(term) > 1).items():
            shares.setdefault(term, {})[outcome] = count / len(trees)
    return dict(sorted(shares.items(), key=lambda item: (-max(item[1].values()), item[0])))


def recurring(forests: Forests, recurrence: float) -> list[Term]:
    """However small the ensemble, what only one tree has does not recur."""
    return [
        term
        for term, shares in recurrences(forests).items()
        if any(share >= max(recurrence, 2 / len(forests[outcome])) for outcome, share in shares.items())
    ]


def candidate_terms(plan: Plan, forests: Forests, settings: SubtypesConfig) -> list[Candidate]:
    """The simplest first."""
    symptoms = tuple(settings.counted_symptoms)
    counts = range(1, len(symptoms) + 1) if settings.symptom_counts is None else settings.symptom_counts
    forced = [conjunction(Condition(*part) for part in conditions_of(text)) for text in settings.interactions]  # type: ignore[arg-type]
    found = recurring(forests, settings.recurrence)
    offered: Mapping[str, Sequence[Term]] = {
        "predictor": plan.main_effects,
        "config": forced,
        "trees": found,
        "sub-conjunction": [part for term in [*forced, *found] for part in sub_conjunctions(term)],
        "symptom count": [(Condition("symptom count", ">=", float(count), symptoms),) for count in counts],
    }
    candidates: dict[Term, Candidate] = {}
    for origin, terms in offered.items():
        for term in terms:
            if len(term) > 1 or (term[0].opposite,) not in candidates:
                candidates.setdefault(term, Candidate(term, origin))
    if len(candidates) > MAX_TERMS:
        raise Refusal(
            f"The lasso would have {len(candidates):,} terms, and the limit is {MAX_TERMS:,}. "
            "Raise recurrence, lower trees.depth, or list fewer predictors and symptom_counts."
        )
    return sorted(candidates.values(), key=lambda each: (each.origin == "symptom count", len(each.conditions)))


def trees_table(forests: Forests) -> pd.DataFrame:
    rows = []
    for outcome, trees in forests.items():
        firsts = Counter(label(tree[0]) for tree in trees if tree).most_common(1) or [("", 0)]
        rows.append(
            {
                "outcome": outcome,
                "trees": len(trees),
                "bare_roots": sum(not tree for tree in trees),
                "mean_splits": sum(map(len, trees)) / len(trees),
                "term": firsts[0][0],
                "first_in_trees": firsts[0][1],
            }
        )
    return pd.DataFrame(rows)


def interactions_table(forests: Forests, recurrence: float) -> pd.DataFrame:
    found = set(recurring(forests, recurrence))
    rows = [
        (outcome, label(term), len(term), share, term in found)
        for term, shares in recurrences(forests).items()
        for outcome, share in shares.items()
    ]
    return pd.DataFrame(rows, columns=["outcome", "term", "conditions", "share_of_trees", "recurs"])
