"""Compare the models by the variance that they explain at the last visit."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.endpoint import variance_explained
from moodcourse.analyses.growth_mixture.fits import Fit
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
    fits = [fit for fit in map(Fit.load, snakemake.input.fits) if fit.classes > 1 and not fit.faults(0)]
    table = variance_explained(fits, sample, model.last_visit, settings["starts"], settings["seed"])
    write_table(table, snakemake.output[0], model.simulated)
