"""Judge the frozen cut-offs in every data set."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.prediction import rules_table
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    model = ClassModel.load(snakemake.input.model)
    samples = list(map(model.sample, Dataset.load_all(snakemake.input.datasets)))
    write_table(rules_table(model, samples, list(map(read_frame, snakemake.input.batches))), snakemake.output[0])
