"""Write any built-in cohort as the files that its layout in config/layouts describes."""

from pathlib import Path

from moodcourse.simulation import escitalopram, fluoxetine

# Each takes the cohort's name, a seed and a number of patients or None, and returns tables by file stem.
SIMULATORS = {
    **dict.fromkeys(fluoxetine.STUDIES, fluoxetine.simulate_study),
    "escitalopram_trials": escitalopram.simulate_trials,
}


def write_cohort(name: str, folder: str | Path, seed: int = 1, patients: int | None = None) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for stem, table in SIMULATORS[name](name, seed, patients).items():
        table.assign(SIMULATED="yes").to_csv(Path(folder) / f"{stem}.csv", index=False)
