"""Find the classes and the latent classes again without each trial, and combine the resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import load_fits
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.stability import class_groupings
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.evaluation.stability import judge
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    data, latent = Dataset.load(snakemake.input.training[0]), load_fits(snakemake.input.latent)
    groupings = class_groupings(ClassModel.load(snakemake.input.model), latent, data, settings)
    tables = judge(groupings, map(read_frame, snakemake.input.batches), settings["resamples"])
    for table, path in zip(tables, snakemake.output, strict=True):
        write_table(table, path, data.description.simulated)
