"""Does the arm × group test hold its 5% level when groups are small? All data are simulated.

python -m moodcourse.validation.principal_points
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.evaluation.survival import arm_by_group_test
from moodcourse.seeds import stream

REPEATS, WEEKS = 2000, 14
UNEVEN = (110, 90, 90, 50, 30, 17)
# Group sizes, the share on drug, the share of a placebo arm that relapses, and each group's hazard ratio.
SCENARIOS = {
    "Six groups of 17 to 110": (UNEVEN, 0.75, 0.45, [0.5]),
    "Four groups of 150": ([150] * 4, 0.5, 0.45, [0.5]),
    "Six groups of 17": ([17] * 6, 0.75, 0.5, [0.5]),
    "Seven groups of 8": ([8] * 7, 0.5, 0.6, [0.5]),
    "Six groups of 30, and few relapses": ([30] * 6, 0.75, 0.25, [0.25]),
    "Six groups of 17, and nearly all relapse": ([17] * 6, 0.5, 0.95, [1.0]),
    "Six groups of 17 to 110, whose ratios differ": (UNEVEN, 0.75, 0.45, [0.25, 0.25, 0.5, 1, 1, 1]),
}


def study(
    sizes: Sequence[int], on_drug: float, relapsing: float, ratios: Sequence[float], rng: np.random.Generator
) -> pd.DataFrame:
    group = np.repeat(np.arange(len(sizes)), sizes)
    treated = rng.random(len(group)) < on_drug
    hazard = -np.log1p(-relapsing) / WEEKS * np.where(treated, np.resize(ratios, len(sizes))[group], 1)
    relapse = np.ceil(rng.exponential(1 / hazard))
    last_seen = np.minimum(np.ceil(rng.exponential(4 * WEEKS, len(group))), WEEKS)
    time = np.minimum(relapse, last_seen)
    event = relapse <= last_seen
    return pd.DataFrame({"time": time, "event": event, "treated": treated, "group": group})


if __name__ == "__main__":
    print("| Groups | On drug | Hazard ratio | Rejects, % (Monte Carlo SE) |\n|---|---|---|---|")
    for name, scenario in SCENARIOS.items():
        studies = (study(*scenario, stream(1, name, index)) for index in range(REPEATS))
        rate = np.mean([arm_by_group_test(each).interaction_p < 0.05 for each in studies])
        ratios = " to ".join(dict.fromkeys(f"{pick(scenario[3]):g}" for pick in (min, max)))
        error = (rate * (1 - rate) / REPEATS) ** 0.5
        print(f"| {name} | {scenario[1]:.0%} | {ratios} | {100 * rate:.1f} ({100 * error:.1f}) |", flush=True)
