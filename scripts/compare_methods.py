"""Set the trajectory methods of one data set against each other."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.comparison.forecasters import forecaster
from moodcourse.analyses.comparison.forecasts import compare_forecasts
from moodcourse.analyses.comparison.groups import cross_classify
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    dataset, seed = Dataset.load(snakemake.input.dataset[0]), settings["seed"]
    forecasters = {
        name: forecaster(method, model, dataset, seed)
        for (name, method), model in zip(settings["methods"], snakemake.input.models, strict=True)
    }
    assignments = {Path(path).parents[1].name: read_table(path) for path in snakemake.input.assignments}
    tables = compare_forecasts(dataset, forecasters, seed), cross_classify(dataset.description.name, assignments)
    for table, path in zip(tables, snakemake.output, strict=True):
        write_table(table, path, dataset.description.simulated)
