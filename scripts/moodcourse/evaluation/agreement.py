"""Agreement between two groupings of the same patients."""

from typing import Any

import numpy as np

from moodcourse.arrays import Integers
from moodcourse.evaluation.intervals import Z_95


def cohens_kappa(counts: Integers) -> dict[str, Any]:
    """For a square table: kappa, its interval by Fleiss, Cohen and Everitt's variance, and a note."""
    cells = counts / counts.sum()
    rows, columns = cells.sum(axis=1), cells.sum(axis=0)
    if max(rows.max(), columns.max()) > 1 - 1e-12:
        return {"kappa": np.nan, "note": "kappa is not estimable: one grouping puts everyone together"}
    chance = rows @ columns
    kappa = (np.trace(cells) - chance) / (1 - chance)
    influence = np.eye(len(cells)) - (1 - kappa) * (columns[:, None] + rows)
    variance = (cells * (influence - (cells * influence).sum()) ** 2).sum() / (counts.sum() * (1 - chance) ** 2)
    reach = Z_95 * np.sqrt(variance)
    return {"kappa": kappa, "kappa_low": max(kappa - reach, -1), "kappa_high": min(kappa + reach, 1), "note": ""}


def adjusted_rand_index(counts: Integers) -> float:
    """For a table of any shape: 1 for the same grouping, about 0 by chance, and NaN where nothing else is possible."""
    both, rows, columns, pairs = (
        float((each * (each - 1.0)).sum()) for each in (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum())
    )
    chance = rows * columns / max(pairs, 1)
    return (both - chance) / most if (most := (rows + columns) / 2 - chance) > 0 else np.nan
