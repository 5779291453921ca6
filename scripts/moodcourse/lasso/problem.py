"""What a lasso is fitted to. Arrays, lists and pandas objects are all taken, by position."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from moodcourse.arrays import Floats, Integers
from moodcourse.errors import Refusal


@dataclass(frozen=True)
class Binomial:
    """A 0/1 outcome, for a logistic model."""

    y: ArrayLike


@dataclass(frozen=True)
class Poisson:
    """A count. For a rate, give the logarithm of the exposure as the problem's offset."""

    y: ArrayLike


@dataclass(frozen=True)
class Cox:
    """A right-censored time, which may be 0. Ties are handled by Breslow's method."""

    time: ArrayLike
    event: ArrayLike


Outcome = Binomial | Poisson | Cox


@dataclass(frozen=True)
class Problem:
    x: ArrayLike
    """One row per person and one column per term, with no intercept and on any scale."""
    outcome: Outcome
    weights: ArrayLike | None = None
    """A row of weight 0 is left out, so resample counts will do. Their scale matters only with `groups`."""
    offset: ArrayLike | None = None
    unpenalised: Sequence[int] = ()
    """Positions of the columns that are never shrunk."""
    groups: ArrayLike | None = None
    """Each row's trial, for a random intercept. Binomial only."""


@dataclass(frozen=True)
class Rows:
    """A problem's checked rows of positive weight, sorted by time or by group."""

    position: Integers
    """Where each row stands in the problem."""
    x: Floats
    y: Floats
    weights: Floats
    offset: Floats
    time: Floats
    group: Integers
    labels: tuple[str, ...]
    """Empty unless there are at least two groups."""


def _numbers(name: str, values: ArrayLike, length: int, lowest: float = -np.inf) -> Floats:
    numbers = np.asarray(values, dtype=float)
    if numbers.shape != (length,):
        raise ValueError(f"{name} must hold one value for each of the {length} rows, but has shape {numbers.shape}.")
    if not np.isfinite(numbers).all():
        raise Refusal(f"{name} is missing or infinite in {(~np.isfinite(numbers)).sum()} rows. Leave them out.")
    if (numbers < lowest).any():
        raise Refusal(f"{name} is negative in {(numbers < lowest).sum()} rows. Correct them or leave them out.")
    return numbers


def require_information(outcome: Outcome, y: Floats, where: str = "") -> None:
    if not y.any():
        raise Refusal(f"The outcome has no events{where}, so no model can be fitted. It needs more people with one.")
    if isinstance(outcome, Binomial) and y.all():
        raise Refusal(f"Everyone has the outcome{where}, so no model can be fitted. It needs more people without it.")


def checked_rows(problem: Problem) -> Rows:
    x = np.asarray(problem.x, dtype=float)
    outcome = problem.outcome
    if x.ndim != 2:
        raise ValueError(f"x must be a table of rows and terms, but has shape {x.shape}.")
    n = len(x)
    if not np.isfinite(x).all():
        rows = (~np.isfinite(x)).any(axis=1).sum()
        raise Refusal(f"A predictor is missing or infinite in {rows} rows. Leave them out.")
    y = _numbers("The outcome", outcome.event if isinstance(outcome, Cox) else outcome.y, n, 0)
    if not isinstance(outcome, Poisson) and ((y != 0) & (y != 1)).any():
        raise Refusal("The outcome must be coded 0 or 1.")
    weights = np.ones(n) if problem.weights is None else _numbers("The weight", problem.weights, n, 0)
    offset = np.zeros(n) if problem.offset is None else _numbers("The offset", problem.offset, n)
    time = _numbers("The survival time", outcome.time, n, 0) if isinstance(outcome, Cox) else np.zeros(n)
    kept = np.flatnonzero(weights)
    require_information(outcome, y[kept])

    group = np.zeros(n, dtype=np.int64)
    labels = np.array([])
    if problem.groups is not None:
        names = np.asarray(problem.groups).astype(str)
        if not isinstance(outcome, Binomial) or names.shape != (n,):
            raise ValueError("A random intercept needs a binomial outcome and one group for each row.")
        if missing := pd.isna(np.asarray(problem.groups)).sum():
            raise Refusal(f"The trial is missing in {missing} rows. Fill it in or leave them out.")
        labels, group[kept] = np.unique(names[kept], return_inverse=True)
    kept = kept[np.lexsort((time[kept], group[kept]))]
    several = tuple(labels.tolist()) if len(labels) > 1 else ()
    return Rows(kept, x[kept], y[kept], weights[kept], offset[kept], time[kept], group[kept], several)
