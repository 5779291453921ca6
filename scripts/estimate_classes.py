"""Standard errors, shares by arm and numbers needed to treat."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.estimates import Estimates
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    estimates = Estimates(model, sample)
    for table, path in zip(
        [estimates.parameters(), estimates.curves(), *estimates.shares(), estimates.arm_curves(), estimates.falls()],
        snakemake.output,
        strict=True,
    ):
        write_table(table, path, model.simulated)
