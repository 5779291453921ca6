"""Compare the models by the variance that they explain at the last visit."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.endpoint import variance_explained
from moodcourse.analyses.growth_mixture.fits import load_fits
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    fits = [fit for fit in load_fits(snakemake.input.fits) if fit.classes > 1 and not fit.faults(0)]
    columns = model.mixture.structure.share_columns, model.mixture.structure.curve_columns
    fits = [
        fit
        for fit in fits
        if (fit.fitted.mixture.structure.share_columns, fit.fitted.mixture.structure.curve_columns) == columns
    ]
    table = variance_explained(fits, sample, model.last_visit, settings["starts"], settings["seed"])
    write_table(table, snakemake.output[0], model.simulated)
