"""Classify each data set's patients under every k."""

import pandas as pd

from moodcourse.analyses.principal_points import tables
from moodcourse.analyses.principal_points.model import classify
from moodcourse.analyses.principal_points.points import observed_means
from moodcourse.analyses.principal_points.stages.place import PARTITIONS
from moodcourse.analyses.stage import Frame, Product, Products, Run, stage
from moodcourse.config.principal_points import PrincipalPointsConfig
from moodcourse.data.dataset import Dataset

CLASSIFIED = Frame("patients/classified_{dataset}.parquet")


@stage(CLASSIFIED, tables.OBSERVED_MEANS)
def assign(run: Run[PrincipalPointsConfig, Dataset]) -> Products:
    partitions = run[PARTITIONS]
    made: dict[Product[pd.DataFrame], pd.DataFrame] = {}
    for dataset in run.datasets:
        name = dataset.description.name
        classified = classify(partitions, dataset)
        made |= {
            CLASSIFIED.of(name): classified,
            tables.OBSERVED_MEANS.of(name): observed_means(partitions, dataset, classified),
        }
    return made
