"""Account for every patient and visit that the analysis was given."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points.classify import visits_in_range
from moodcourse.analyses.principal_points.curves import Population
from moodcourse.analyses.principal_points.windows import Window, switched_at, windows_of
from moodcourse.data.dataset import Dataset
from moodcourse.data.flow import Flow

OUT_OF_RANGE = "outside the model's weeks"
UNMATCHED_SWITCH = "planned switch matches no window's start"


def analysis_flow(population: Population, datasets: Sequence[Dataset], windows: Sequence[Window]) -> pd.DataFrame:
    flow, basis = Flow(), population.model.basis
    too_few = f"fewer than {population.min_visits} scores"
    for dataset in datasets:
        name, counts = dataset.description.name, visits_in_range(population, dataset).visit_counts
        used = counts >= population.min_visits
        flow.record(name, "patients", "read", len(counts))
        flow.record(name, "patients", "excluded", int(np.sum(~used)), too_few)
        flow.record(name, "patients", "used", int(np.sum(used)))
        flow.record(name, "visits", "read", len(dataset.visits))
        outside = f"{OUT_OF_RANGE}, {basis.first_week:.3g} to {basis.last_week:.3g}"
        flow.record(name, "visits", "excluded", len(dataset.visits) - counts.sum(), outside)
        flow.record(name, "visits", "excluded", counts[~used].sum(), f"patient has {too_few}")
        flow.record(name, "visits", "used", counts[used].sum())
        if dataset.relapse is not None:
            flow.record(name, "randomised", "read", len(dataset.relapse))
            left_out = pd.Series(~used[dataset.positions(dataset.relapse)], index=dataset.relapse.index)
            records = flow.exclude(name, "randomised", dataset.relapse, left_out, too_few)
            flow.record(name, "randomised", "used", len(records))
            unmatched = records["switch_week"].notna()
            for window in windows_of(dataset, windows):
                unmatched &= ~switched_at(window.start, records)
            flow.record(name, "randomised", "noted", unmatched.sum(), UNMATCHED_SWITCH)
    table = flow.table()
    simulated = {each.description.name: population.simulated or each.description.simulated for each in datasets}
    return table.assign(simulated=table["source"].map(simulated))
