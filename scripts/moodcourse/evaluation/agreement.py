"""Agreement between two groupings of the same patients."""

from typing import Any

import numpy as np

from moodcourse.arrays import Integers
from moodcourse.evaluation.intervals import Z_95


def cohens_kappa(counts: Integers) -> dict[str, Any]:
    """For a square table: kappa, its interval by Fleiss, Cohen and Everitt's variance, and a note."""
    if counts.sum() in (counts.sum(axis=0).max(), counts.sum(axis=1).max()):
        return {"kappa": np.nan, "note": "kappa is not estimable: one grouping puts everyone together"}
    # Only this job pays the 0.4 s that statsmodels takes to import.
    from statsmodels.stats import inter_rater

    with np.errstate(invalid="ignore"):
        found = inter_rater.cohens_kappa(counts)
    # At perfect agreement the variance is 0, and rounding can take it below.
    margin = Z_95 * np.sqrt(max(found.var_kappa, 0))
    low, high = np.clip([found.kappa - margin, found.kappa + margin], -1, 1)
    return {"kappa": found.kappa, "kappa_low": low, "kappa_high": high, "note": ""}


def adjusted_rand_index(counts: Integers) -> float:
    """For a table of any shape: 1 for the same grouping, about 0 by chance, and NaN where nothing else is possible."""
    both, rows, columns, pairs = (
        float((each * (each - 1.0)).sum()) for each in (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum())
    )
    chance = rows * columns / max(pairs, 1)
    return (both - chance) / most if (most := (rows + columns) / 2 - chance) > 0 else np.nan
