"""Draw the figures of the PCA model."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.figures import all_figures
from moodcourse.analyses.pca_model.model import Frozen
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figures
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table, read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    tables = read_tables(snakemake.input.tables)
    score = Frozen.load(snakemake.input.model).layout.scale.axis_label
    save_figures(all_figures(tables, read_table(snakemake.input.curves), score), snakemake.output)
