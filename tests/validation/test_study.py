"""The validation study's verdicts on its own rates."""

import numpy as np
import pandas as pd
import pytest

from moodcourse.validation.summary import rates_table


@pytest.mark.parametrize(
    ("scenario", "verdict", "yes", "met"),
    [
        ("floor ill", "valley", 0, True),
        ("floor ill", "valley", 19, True),
        ("floor ill", "valley", 20, False),
        ("relapse", "arm by group", 0, False),
        ("relapse", "common hazard ratio", 181, True),
        ("relapse", "common hazard ratio", 180, False),
        ("three classes 1357", "valley", 169, False),
        ("three classes 1357", "valley", 170, True),
        ("three classes 200", "valley", 10, pd.NA),
    ],
)
def test_a_rate_is_judged_within_three_standard_errors_but_power_is_not(scenario, verdict, yes, met):
    verdicts = pd.DataFrame({"scenario": scenario, "verdict": verdict, "value": 1.0 * (np.arange(200) < yes)})
    assert rates_table(verdicts)["met"].tolist()[0] is met
