"""Place the principal points of the chosen mixture."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.points import mixture_points
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    for table, path in zip(mixture_points(model, sample, settings["principal_points"]), snakemake.output, strict=True):
        write_table(table, path, model.simulated)
