"""Write any built-in cohort as the files that its layout in config/layouts describes."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from moodcourse.simulation import antidepressant_trials, community_survey, escitalopram, fluoxetine, parametric_curves

# Each takes the cohort's name, a seed and a number of patients or None, and returns tables by file stem.
SIMULATORS: dict[str, Callable[[str, int, int | None], dict[str, pd.DataFrame]]] = {
    **dict.fromkeys(fluoxetine.STUDIES, fluoxetine.simulate_study),
    "escitalopram_trials": escitalopram.simulate_trials,
    "community_survey": community_survey.simulate_survey,
    parametric_curves.COHORT: parametric_curves.simulate_trial,
    "antidepressant_trials": antidepressant_trials.simulate_pool,
}


def write_cohort(name: str, folder: str | Path, seed: int = 1, patients: int | None = None) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for stem, table in SIMULATORS[name](name, seed, patients).items():
        table.assign(SIMULATED="yes").to_csv(Path(folder) / f"{stem}.csv", index=False)
