"""List each patient's class in every data set, and count the classes."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.growth_mixture.characteristics import means_table, sizes_table
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    model, datasets = ClassModel.load(snakemake.input.model), Dataset.load_all(snakemake.input.datasets)
    samples = list(map(model.sample, datasets))
    write_table(pd.concat(map(model.assign, samples)), snakemake.output.assignments)
    write_table(pd.concat(sizes_table(model, sample) for sample in samples), snakemake.output.sizes)
    write_table(pd.concat(means_table(model, sample) for sample in samples), snakemake.output.means)
    flows = (
        model.select(each).flow.assign(simulated=model.simulated or each.description.simulated) for each in datasets
    )
    write_table(pd.concat(flows), snakemake.output.flow)
