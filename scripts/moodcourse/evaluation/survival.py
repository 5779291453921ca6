"""Kaplan-Meier curves, log-rank tests and Cox models for two arms. Ties follow Efron, as in R's survival.

Each function takes a frame with the columns time, event and treated. What cannot be estimated is NaN,
with the reason in `note`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import chi2
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from moodcourse.arrays import Floats, Integers
from moodcourse.evaluation.intervals import Z_95


@dataclass(frozen=True)
class Comparison:
    logrank_chi2: float = nan
    logrank_p: float = nan
    hazard_ratio: float = nan
    """Treated against control."""
    hazard_ratio_low: float = nan
    hazard_ratio_high: float = nan
    note: str = ""


@dataclass(frozen=True)
class Interaction:
    interaction_chi2: float = nan
    interaction_df: float = nan
    interaction_p: float = nan
    note: str = ""


def kaplan_meier(records: pd.DataFrame) -> pd.DataFrame:
    """One row for time 0 and for each time at which someone leaves the risk set."""
    times = np.union1d(records["time"], [0.0])
    by_time = records.groupby("time")["event"].agg(["size", "sum"]).reindex(times, fill_value=0)
    survival = np.ones(len(times))
    if records["event"].any():
        with np.errstate(divide="ignore", invalid="ignore"):
            curve = SurvfuncRight(records["time"].to_numpy(), records["event"].to_numpy(dtype=int))
        survival = np.append(1.0, curve.surv_prob)[np.searchsorted(curve.surv_times, times, side="right")]
    leaving, events = by_time["size"].to_numpy(), by_time["sum"].to_numpy()
    at_risk = leaving[::-1].cumsum()[::-1]
    return pd.DataFrame(
        {"time": times, "at_risk": at_risk, "events": events, "censored": leaving - events, "survival": survival}
    )


def compare_arms(records: pd.DataFrame, strata: Sequence[str] = ()) -> Comparison:
    """The log-rank test and the hazard ratio with its 95% Wald interval."""
    if records["treated"].nunique() < 2:
        return Comparison(note="not estimable: " + ("an arm is empty" if len(records) else "no patients"))
    if not records["event"].any():
        return Comparison(note="not estimable: no events")
    contested = _contested_events(records, strata)
    if not contested.any():
        return Comparison(note="not estimable: no event while both arms were at risk")
    time, event, treated = (records[name].to_numpy(dtype=float) for name in ("time", "event", "treated"))
    try:
        statistic = float(survdiff(time, event, treated, strata=_stratum(records, strata))[0])
    except np.linalg.LinAlgError:
        return Comparison(note="not estimable: everyone at risk had the event at one time")
    p_value = float(chi2.sf(statistic, 1))
    if records["treated"][contested].nunique() < 2:
        note = "hazard ratio not estimable: one arm has no event while the other is at risk"
        return Comparison(statistic, p_value, note=note)
    model = _cox(records, treated[:, None], strata)
    estimate = _log_ratio(model)
    error = (-model.hessian(np.array([estimate])).item()) ** -0.5
    ratio, low, high = np.exp(estimate + Z_95 * error * np.array([0, -1, 1]))
    return Comparison(statistic, p_value, float(ratio), float(low), float(high))


def arm_by_group_test(records: pd.DataFrame, strata: Sequence[str] = ()) -> Interaction:
    """Score test of one hazard ratio for all groups against one for each, in a Cox model stratified by group.

    Unlike a Wald test, it keeps the evidence of a group in which one arm has no event.
    """
    strata = ["group", *strata]
    contested = _contested_events(records, strata)
    groups = np.unique(records["group"][contested])
    if len(groups) < 2:
        return Interaction(note="interaction not estimable: fewer than two groups compare the arms")
    if records["treated"][contested].nunique() < 2:
        return Interaction(note="interaction not estimable: one arm has no events")
    records = records[records["group"].isin(groups)]
    treated = records["treated"].to_numpy(dtype=float)[:, None]
    common = np.repeat(_log_ratio(_cox(records, treated, strata)), len(groups))
    separate = _cox(records, treated * (records["group"].to_numpy()[:, None] == groups), strata)
    score = separate.score(common)
    statistic = float(score @ np.linalg.solve(-separate.hessian(common), score))
    return Interaction(statistic, len(groups) - 1, float(chi2.sf(statistic, len(groups) - 1)))


def _log_ratio(model: PHReg) -> float:
    """Of a model with one term. statsmodels takes whole Newton steps, which can run away when one arm is small."""
    return float(brentq(lambda value: model.score(np.array([value])).item(), -20, 20, xtol=1e-10))


def _stratum(records: pd.DataFrame, strata: Sequence[str]) -> Integers:
    if not strata:
        return np.zeros(len(records), dtype=np.int64)
    return records.groupby(list(strata)).ngroup().to_numpy()


def _contested_events(records: pd.DataFrame, strata: Sequence[str]) -> pd.Series:
    """Events that happened while both arms of their stratum were at risk. Only these compare the arms."""
    stratum, time = _stratum(records, strata), records["time"]
    last_treated, last_control = (
        time.where(arm).groupby(stratum).transform("max") for arm in (records["treated"], ~records["treated"])
    )
    return records["event"] & (time <= last_treated) & (time <= last_control)


def _cox(records: pd.DataFrame, terms: Floats, strata: Sequence[str]) -> PHReg:
    time, event = records["time"].to_numpy(dtype=float), records["event"].to_numpy(dtype=int)
    return PHReg(time, terms, event, strata=_stratum(records, strata), ties="efron")
