"""Kaplan-Meier curves, log-rank tests and Cox models for two arms. Ties follow Efron, as in R's survival.

Each function takes a frame with the columns time, event and treated. What cannot be estimated is NaN,
with the reason in `note`.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.exceptions import ConvergenceWarning
from lifelines.statistics import multivariate_logrank_test
from scipy.stats import chi2
from statsmodels.duration.survfunc import survdiff

from moodcourse.evaluation.cox import PartialLikelihood, heterogeneity

# By default lifelines stops with the fourth digit of a hazard ratio still moving.
_EXACT = {"precision": 1e-12, "r_precision": 0}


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
    curve = KaplanMeierFitter().fit(records["time"], records["event"])
    counts = curve.event_table.rename(columns={"observed": "events"})[["at_risk", "events", "censored"]]
    return counts.assign(survival=curve.survival_function_.iloc[:, 0]).rename_axis("time").reset_index()


def compare_arms(records: pd.DataFrame, strata: Sequence[str] = ()) -> Comparison:
    """The log-rank test and the hazard ratio with its 95% Wald interval."""
    if records["treated"].nunique() < 2:
        return Comparison(note="not estimable: " + ("an arm is empty" if len(records) else "no patients"))
    if not records["event"].any():
        return Comparison(note="not estimable: no events")
    cox = PartialLikelihood.of(records, strata)
    if not cox.events:
        return Comparison(note="not estimable: no event while both arms were at risk")
    statistic = _logrank_chi2(records, strata)
    if np.isnan(statistic):
        return Comparison(note="not estimable: everyone at risk had the event at one time")
    p_value = float(chi2.sf(statistic, 1))
    if cox.treated_events in (0, cox.events):
        note = "hazard ratio not estimable: one arm has no event while the other is at risk"
        return Comparison(statistic, p_value, note=note)
    ratio, low, high = _hazard_ratio(records, strata, cox.firth_estimate())
    return Comparison(statistic, p_value, ratio, low, high)


def _hazard_ratio(records: pd.DataFrame, strata: Sequence[str], start: float) -> list[float]:
    """With its limits. From lifelines' own start at 0, Newton's steps often run away when one arm is small."""
    with warnings.catch_warnings():
        # It suspects separation from variances alone. The caller has ruled that out exactly.
        warnings.filterwarnings("ignore", "Column", ConvergenceWarning)
        fit = CoxPHFitter().fit(
            records[["time", "event", "treated", *strata]],
            "time",
            "event",
            strata=list(strata) or None,
            # lifelines searches with the covariate standardised.
            initial_point=np.array([start * records["treated"].std()]),
            fit_options=_EXACT,
        )
    return np.exp([fit.params_["treated"], *fit.confidence_intervals_.loc["treated"]]).tolist()


def _logrank_chi2(records: pd.DataFrame, strata: Sequence[str]) -> float:
    """NaN if it has no variance. lifelines has no stratified test, so that one is statsmodels'."""
    time, event, treated = (records[name].to_numpy(dtype=float) for name in ("time", "event", "treated"))
    if strata:
        try:
            return float(survdiff(time, event, treated, strata=records.groupby(list(strata)).ngroup().to_numpy())[0])
        except np.linalg.LinAlgError:
            return nan
    first = time[event == 1].min()
    if (event[time >= first] == 1).all() and time.max() == first:
        return nan
    return float(multivariate_logrank_test(time, treated, event).test_statistic)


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
