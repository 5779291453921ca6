"""Who was surveyed and analysed, and how their outcomes are distributed."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import Sample, design_of, sample_of
from moodcourse.analyses.subtypes.terms import indicators, label
from moodcourse.arrays import Flags
from moodcourse.cells import natural_key
from moodcourse.data.flow import Flow
from moodcourse.data.survey import IN_DOMAIN, PSU, STRATUM, Survey
from moodcourse.data.variables import UnknownColumn
from moodcourse.errors import Refusal
from moodcourse.evaluation.ranks import quantiles

MAX_LEVELS = 100


def describe_samples(surveys: Sequence[Survey], plan: Plan, columns: Sequence[str]) -> dict[str, pd.DataFrame]:
    """Tables by their file names. The training survey comes first, and only it must have the columns."""
    parts = []
    for survey in surveys:
        flow = Flow()
        name = survey.description.name
        sample = sample_of(survey, plan, flow)
        by_value = pd.DataFrame(_by_value(survey, sample, columns, required=survey is surveys[0]))
        tables = {"sample": by_value, "outcomes": pd.DataFrame(_outcomes(sample))}
        for table in tables.values():
            table.insert(0, "dataset", name)
        tables["flow"] = flow.table()
        parts.append({key: table.assign(simulated=survey.description.simulated) for key, table in tables.items()})
    return {key: pd.concat([part[key] for part in parts]) for key in parts[0]}


def _by_value(survey: Survey, sample: Sample, columns: Sequence[str], required: bool) -> Iterator[dict[str, object]]:
    people = survey.subjects
    weight = design_of(survey).weight
    analysed = np.isin(np.arange(len(people)), sample.rows)
    subsets: dict[tuple[str, str], Flags] = {}
    for column in columns:
        try:
            labels = survey.variables.labels(column, "describe_by").fillna("(missing)")
        except UnknownColumn:
            if required:
                raise
            continue
        if labels.nunique() > MAX_LEVELS:
            raise Refusal(f"describe_by: '{column}' has over {MAX_LEVELS} values. Derive a coarser column.")
        subsets |= {(column, value): (labels == value).to_numpy() for value in sorted(set(labels), key=natural_key)}
    for (column, value), rows in (subsets | {("", "all"): np.ones(len(people), dtype=bool)}).items():
        yield {
            "covariate": column,
            "value": value,
            "strata": people[STRATUM][rows].nunique(),
            "psus": people[PSU][rows].nunique(),
            "n_surveyed": rows.sum(),
            "n_domain": people[IN_DOMAIN][rows].sum(),
            "n_analysed": analysed[rows].sum(),
            "share_of_analysed": weight[rows & analysed].sum() / weight[analysed].sum() if analysed.any() else np.nan,
        }


def _outcomes(sample: Sample) -> Iterator[dict[str, object]]:
    for name, outcome in sample.outcomes.items():
        values, known = outcome.events / outcome.time if outcome.kind == "rate" else outcome.events, outcome.known
        mean, error = sample.design.mean(values)
        quartiles = np.full(3, np.nan)
        if outcome.kind == "rate" and known.any():
            quartiles = quantiles(values[known], sample.design.weight[known], [0.25, 0.5, 0.75])
        yield (
            {"outcome": name, "kind": outcome.kind, "n": known.sum(), "n_with_event": np.sum(values > 0)}
            | {"mean": mean, "mean_se": error}
            | dict(zip(["lower_quartile", "median", "upper_quartile"], quartiles, strict=True))
        )


def predictors_table(sample: Sample, plan: Plan) -> pd.DataFrame:
    rows = [
        (label(term), holds.sum(), *sample.design.mean(holds.astype(float)), "" if 0 < holds.mean() < 1 else "constant")
        for term, holds in zip(plan.main_effects, indicators(plan.main_effects, sample.answers).T, strict=True)
    ]
    return pd.DataFrame(rows, columns=["term", "n_yes", "prevalence", "prevalence_se", "note"])
