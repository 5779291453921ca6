"""See how the shares move if the patients who left did worse."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.dropout import dropout_sensitivity
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    shares, contrasts = map(read_table, snakemake.input.estimates)
    tables = dropout_sensitivity(model, sample, shares, contrasts, settings["dropout_shifts"], settings["seed"])
    for table, path in zip(tables, snakemake.output, strict=True):
        write_table(table, path, model.simulated)
