"""Do the outcomes' predictions rank people alike? Spearman correlations, and one principal-axis factor."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from statsmodels.multivariate.factor import Factor

from moodcourse.analyses.subtypes.sample import Sample
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.arrays import Floats
from moodcourse.evaluation.ranks import mid_ranks

CONSTANT = "not estimable: everyone has the same prediction"


def spearman(values: Floats, weight: Floats) -> Floats:
    """Between the rows. NaN for one that is constant."""
    ranks = np.array([mid_ranks(row, weight) - 0.5 if np.ptp(row) else np.full(len(row), np.nan) for row in values])
    products = (ranks * weight) @ ranks.T
    return np.clip(products / np.sqrt(np.outer(np.diag(products), np.diag(products))), -1, 1)


def factor_check(sample: Sample, lassos: Sequence[Lasso]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The correlation of each pair of outcomes, and each outcome's loading."""
    names = np.array([lasso.outcome for lasso in lassos], dtype=object)
    correlation = spearman(np.array([lasso.log_ratio(sample.answers) for lasso in lassos]), sample.design.weight)
    first, second = np.triu_indices(len(names), 1)
    pairs = pd.DataFrame({"outcome": names[first], "other": names[second], "spearman": correlation[first, second]})
    varies = np.isfinite(np.diag(correlation))
    loading = np.full(len(names), np.nan)
    note = "not estimable: a factor needs three predictions that vary"
    if varies.sum() >= 3:
        loading[varies] = principal_axis(correlation[np.ix_(varies, varies)])
        note = ""
        if np.nanmax(np.abs(loading)) > 1 + 1e-6:
            loading[:], note = np.nan, "not estimable: one factor does not fit, as a loading would exceed 1"
    return (
        pairs.assign(note=np.where(pairs["spearman"].isna(), CONSTANT, "")),
        pd.DataFrame({"outcome": names, "loading": loading, "note": np.where(varies, note, CONSTANT)}),
    )


def principal_axis(correlation: Floats) -> Floats:
    # Communalities start at 1, since squared multiple correlations fail when two predictions rank people alike.
    loading = Factor(corr=correlation, n_factor=1, smc=False).fit(maxiter=1000).loadings[:, 0]
    return loading if loading.sum() >= 0 else -loading
