"""The effect at the primary visit in each trial or site, and a test of whether it differs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from moodcourse.analyses.treatment_effect import tables
from moodcourse.analyses.treatment_effect.mmrm import Mmrm, inference
from moodcourse.arrays import Floats, Integers


def strata_table(model: Mmrm) -> pd.DataFrame:
    """Each stratum has its own mean for every arm and visit. The slopes and the covariance are the main model's."""
    trial = model.trial
    arms = trial.terms.arms
    last = len(trial.weeks) - 1
    at = model.fit.optimum
    residuals = np.nan_to_num(trial.changes - trial.predictors @ at.coefficients)
    rows = []
    for coding in trial.terms.codings:
        if coding.name not in ("trial", trial.terms.site) or len(coding.levels) < 2:
            continue
        by = "trial" if coding.name == "trial" else "site"
        cells = trial.subjects.groupby([coding.name, "arm"]).indices
        for arm in range(1, len(arms)):
            overall = model.effect(arm, last)
            widening = model.widening(arm, last) if overall else 1.0
            for level in coding.levels:
                sides = [cells.get((level, arms[each]), np.array([], dtype=np.int64)) for each in (arm, 0)]
                if not len(sides[0]) and len(arms) > 2:
                    continue
                seen = [trial.seen[side, last].sum() for side in sides]
                row = {"by": by, "label": level, "arm": arms[arm], "week": trial.weeks[last]}
                row |= {"n": trial.followed[sides[0]].sum(), "control_n": trial.followed[sides[1]].sum()}
                if not all(seen) or overall is None:
                    rows.append(row | {"note": "not estimable: it needs a patient of each arm at this visit"})
                    continue
                gaps, variances = zip(*(_last_mean(model, residuals, side) for side in sides), strict=True)
                effect = inference(overall.value + gaps[0] - gaps[1], widening * np.sqrt(sum(variances)), overall.df)
                rows.append(row | effect | {"note": ""})
    return tables.STRATA.frame(rows)


def _last_mean(model: Mmrm, residuals: Floats, patients: Integers) -> tuple[float, float]:
    """These patients' mean residual at the last visit by generalised least squares, and its variance."""
    precisions = model.fit.optimum.precisions[model.pattern[patients]]
    attended = model.trial.seen[patients].any(axis=0)
    weights = np.linalg.inv(precisions.sum(axis=0)[np.ix_(attended, attended)])[-1]
    return weights @ np.einsum("nst,nt->s", precisions, residuals[patients])[attended], weights[-1]


def heterogeneity_table(strata: pd.DataFrame) -> pd.DataFrame:
    return tables.HETEROGENEITY.frame(_tests(strata))


def _tests(strata: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Cochran's Q."""
    for (by, arm), rows in strata.groupby(["by", "arm"], sort=False):
        known = rows.dropna(subset="estimate")
        row = {"by": by, "arm": arm, "strata": len(known)}
        if len(known) < 2:
            yield row | {"note": f"not estimable: fewer than two {by}s have an effect"}
            continue
        weights = known["standard_error"] ** -2
        statistic = weights @ (known["estimate"] - np.average(known["estimate"], weights=weights)) ** 2
        df = len(known) - 1
        yield row | {"statistic": statistic, "df": df, "p_value": chdtrc(df, statistic), "note": ""}
