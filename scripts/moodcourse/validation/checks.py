"""Run every scenario of the study."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from moodcourse.progress import tracked
from moodcourse.validation import mixtures, outcomes
from moodcourse.validation.scenarios import DRUG_EFFECTS, POWER_AT, SINGLE_POPULATIONS, drug_scenario

CHECKS: dict[str, Callable[[int, int], Mapping[str, float]]] = {
    **{" ".join(each): partial(mixtures.single_population, *each) for each in SINGLE_POPULATIONS},
    **{f"three classes {patients}": partial(mixtures.three_classes, patients) for patients in POWER_AT},
    **{drug_scenario(*each): partial(mixtures.drug_effect, *each) for each in DRUG_EFFECTS},
    "likelihood ratio": mixtures.likelihood_ratio,
    "relapse": outcomes.relapse,
    "prediction": outcomes.prediction,
}


def run_checks(seed: int, replicates: range) -> pd.DataFrame:
    """A row for each scenario, data set and verdict, with 1 for yes."""
    rows = [
        (scenario, replicate, verdict, float(value))
        for replicate in tracked(replicates, "data set")
        for scenario in tracked(CHECKS, "scenario")
        for verdict, value in CHECKS[scenario](seed, replicate).items()
    ]
    return pd.DataFrame(rows, columns=["scenario", "replicate", "verdict", "value"])
