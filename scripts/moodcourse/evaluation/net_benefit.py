"""Decision curves: what acting on a prediction gains, for each price of a false alarm."""

import numpy as np
import pandas as pd

from moodcourse.arrays import Flags, Floats
from moodcourse.evaluation.roc import roc_curve

THRESHOLDS = np.arange(1, 100) / 100


def net_benefit(probability: Floats, outcome: Flags) -> pd.DataFrame:
    """True positives per patient, less false positives weighted by the odds of the threshold.

    `net_benefit` acts where probability >= threshold and `net_benefit_all` on everyone. Acting on no one gains 0.
    """
    curve = roc_curve(probability, outcome)
    prevalence = np.mean(outcome)
    rule = np.searchsorted(curve.thresholds, THRESHOLDS)
    odds = THRESHOLDS / (1 - THRESHOLDS)
    caught = np.nan_to_num(curve.sensitivity[rule]) * prevalence
    false_alarms = np.nan_to_num(1 - curve.specificity[rule]) * (1 - prevalence)
    gains = {"net_benefit": caught - odds * false_alarms, "net_benefit_all": prevalence - odds * (1 - prevalence)}
    return pd.DataFrame({"threshold": THRESHOLDS} | gains)
