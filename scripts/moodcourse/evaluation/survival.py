"""Kaplan-Meier curves, log-rank tests and Cox models for two arms. Ties follow Efron, as in R's survival.

Each function takes a frame with the columns time, event and treated. What cannot be estimated is NaN,
with the reason in `note`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd
from scipy.stats import chi2
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from moodcourse.evaluation.cox import PartialLikelihood, heterogeneity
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
    cox = PartialLikelihood.of(records, strata)
    if not cox.events:
        return Comparison(note="not estimable: no event while both arms were at risk")
    time, event, treated = (records[name].to_numpy(dtype=float) for name in ("time", "event", "treated"))
    stratum = records.groupby(list(strata)).ngroup().to_numpy() if strata else None
    try:
        statistic = float(survdiff(time, event, treated, strata=stratum)[0])
    except np.linalg.LinAlgError:
        return Comparison(note="not estimable: everyone at risk had the event at one time")
    p_value = float(chi2.sf(statistic, 1))
    if cox.treated_events in (0, cox.events):
        note = "hazard ratio not estimable: one arm has no event while the other is at risk"
        return Comparison(statistic, p_value, note=note)
    estimate = cox.estimate()
    ratio, low, high = np.exp(estimate + Z_95 * cox.information(estimate) ** -0.5 * np.array([0, -1, 1]))
    return Comparison(statistic, p_value, float(ratio), float(low), float(high))


def arm_by_group_test(records: pd.DataFrame, strata: Sequence[str] = ()) -> Interaction:
    """Test one hazard ratio for all groups against one for each, in a Cox model stratified by group.

    The likelihood has Firth's penalty. Score and plain likelihood-ratio tests reject too often in small groups, and a
    Wald test loses the evidence of a group in which one arm has no event.
    """
    groups = [cox for _, members in records.groupby("group") if (cox := PartialLikelihood.of(members, strata)).events]
    if len(groups) < 2:
        return Interaction(note="interaction not estimable: fewer than two groups compare the arms")
    if sum(cox.treated_events for cox in groups) in (0, sum(cox.events for cox in groups)):
        return Interaction(note="interaction not estimable: one arm has no events")
    statistic = heterogeneity(groups)
    return Interaction(statistic, len(groups) - 1, float(chi2.sf(statistic, len(groups) - 1)))
