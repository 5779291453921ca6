"""List each patient's group under the chosen k, and count the groups."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.principal_points.classify import assignments
from moodcourse.analyses.principal_points.groups import groups_table
from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    partition, datasets = Partition.load(snakemake.input.model), Dataset.load_all(snakemake.input.datasets)
    assigned = [assignments(partition, read_frame(path)) for path in snakemake.input.classified]
    sizes = [groups_table(partition, *study) for study in zip(datasets, assigned, strict=True)]
    write_table(pd.concat(assigned), snakemake.output.assignments)
    write_table(pd.concat(sizes), snakemake.output.groups)
