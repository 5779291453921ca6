"""Account for every patient and visit that the analysis was given."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points.population import Population
from moodcourse.analyses.principal_points.windows import Window, switched_at, windows_of
from moodcourse.data.dataset import Dataset
from moodcourse.data.flow import Flow

UNMATCHED_SWITCH = "planned switch matches no window's start"


def analysis_flow(population: Population, datasets: Sequence[Dataset], windows: Sequence[Window]) -> pd.DataFrame:
    tables = []
    for dataset in datasets:
        name = dataset.description.name
        flow = Flow()
        selection = population.select(dataset)
        if dataset.relapse is not None:
            flow.record(name, "randomised", "read", len(dataset.relapse))
            left_out = pd.Series(
                ~np.isin(dataset.positions(dataset.relapse), selection.patients), dataset.relapse.index
            )
            too_few = f"fewer than {population.min_visits} scores"
            records = flow.exclude(name, "randomised", dataset.relapse, left_out, too_few)
            flow.record(name, "randomised", "used", len(records))
            unmatched = records["switch_week"].notna()
            for window in windows_of(dataset, windows):
                unmatched &= ~switched_at(window.start, records)
            flow.record(name, "randomised", "noted", unmatched.sum(), UNMATCHED_SWITCH)
        simulated = population.simulated or dataset.description.simulated
        tables += [each.assign(simulated=simulated) for each in (selection.flow, flow.table()) if len(each)]
    return pd.concat(tables, ignore_index=True)
