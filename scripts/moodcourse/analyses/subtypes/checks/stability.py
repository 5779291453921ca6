"""The risk groups as a grouping that can be found again: lassos, percentiles and clusters are refitted.

The candidate terms, the penalties and the number of clusters stay as they were chosen.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from moodcourse.analyses.stability.groupings import Found, Grouping
from moodcourse.analyses.subtypes.clusters import find_centres
from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.lassos import lasso_problem, refit_lasso
from moodcourse.analyses.subtypes.model import LABELS, Centres, FittedSubtypes, groups_of
from moodcourse.analyses.subtypes.sample import Sample, training_sample
from moodcourse.analyses.subtypes.scores import Score, profiles
from moodcourse.arrays import Floats
from moodcourse.data.survey import Survey
from moodcourse.seeds import stream

STARTS = 20


def groupings(model: FittedSubtypes, candidates: Sequence[Candidate], survey: Survey, seed: int) -> list[Grouping]:
    """None if everyone is in one group, which would look perfectly stable."""
    return [subtype_grouping(model, candidates, survey, seed)] if len(model.centres) > 1 else []


def subtype_grouping(model: FittedSubtypes, candidates: Sequence[Candidate], survey: Survey, seed: int) -> Grouping:
    sample = training_sample(survey, model.plan)
    lassos = [score.lasso for score in model.scores]
    problems = {
        each.outcome: lasso_problem(sample.observed_on(each.outcome), each.outcome, candidates)
        for each in lassos
        if each.penalty is not None
    }
    unweighted = replace(sample.design, weight=np.ones(len(sample.rows)))

    def refit(counts: Floats, _: str) -> Found | str:
        weight, scores = sample.design.weight * counts, []
        part = replace(sample, design=replace(sample.design, weight=weight)).take(weight > 0)
        if not len(part.rows):
            return "nobody is left"
        for lasso in lassos:
            known, modelled = sample.outcomes[lasso.outcome].known, lasso.outcome in problems
            if not (again := refit_lasso(lasso, *problems[lasso.outcome], weight[known]) if modelled else lasso):
                return f"the lasso of {lasso.outcome} could not be fitted"
            scores.append(Score.learn(again, part))
        k = len(model.centres)
        centres = find_centres(profiles(scores, part.answers), part.design.weight, [k], STARTS, seed)[k]
        return _found(centres, scores, sample, weight)

    return Grouping(
        "subtypes",
        list(model.labels.values()),
        _found(model.centres, model.scores, sample, sample.design.weight),
        pd.Series([each.outcome for each in lassos], name="outcome"),
        survey.subjects["trial"].iloc[sample.rows],
        lambda replicate: unweighted.resampled_weights(stream(seed, "subtype resamples", replicate)),
        refit,
    )


def _found(centres: Centres, scores: Sequence[Score], sample: Sample, weight: Floats) -> Found:
    """A group's curve is its mean percentile on each outcome."""
    points = profiles(scores, sample.answers)
    groups = groups_of(centres, points) - 1
    members = np.equal.outer(np.arange(len(LABELS)), groups) * weight
    sizes = members.sum(axis=1, keepdims=True)
    return Found(groups, members @ points / np.where(sizes > 0, sizes, np.nan))
