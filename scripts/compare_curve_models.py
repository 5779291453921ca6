"""Compare the held-out errors of the PCA model and the parametric ones."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.candidates import Candidates
from moodcourse.analyses.pca_model.checks import Assessed
from moodcourse.analyses.pca_model.comparison import comparison_table
from moodcourse.analyses.pca_model.model import Frozen
from moodcourse.analyses.pca_model.parametric import Comparator
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    frozen = Frozen.load(snakemake.input.model)
    datasets = Assessed.all(
        frozen, Candidates.load(snakemake.input.candidates), Dataset.load_all(snakemake.input.datasets)
    )
    comparators = [Comparator.from_json(stored) for stored in read_json(snakemake.input.comparators)]
    write_table(comparison_table(datasets, comparators), snakemake.output[0])
