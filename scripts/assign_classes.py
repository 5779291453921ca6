"""List each patient's class in every data set, and count the classes."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.growth_mixture.characteristics import sizes_table
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset
from moodcourse.data.flow import Flow
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    model, flow = ClassModel.load(snakemake.input.model), Flow()
    samples = [model.sample(dataset, flow) for dataset in Dataset.load_all(snakemake.input.datasets)]
    write_table(pd.concat(map(model.assign, samples)), snakemake.output.assignments)
    write_table(pd.concat(sizes_table(model, sample) for sample in samples), snakemake.output.sizes)
    write_table(flow.table(), snakemake.output.flow, model.simulated or any(each.about.simulated for each in samples))
