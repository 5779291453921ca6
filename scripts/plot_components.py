"""Draw the figures of the PCA model."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.figures import all_figures
from moodcourse.analyses.pca_model.model import Frozen
from moodcourse.jobs.logs import logged
from moodcourse.reporting.style import save_figure, set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    tables = {Path(path).stem: read_table(path) for path in snakemake.input.tables}
    score = Frozen.load(snakemake.input.model).layout.scale.axis_label
    for name, figure in all_figures(tables, read_table(snakemake.input.curves), score):
        save_figure(figure, [path for path in snakemake.output if Path(path).stem == name])
