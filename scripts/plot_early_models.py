"""Draw the lasso's cross-validation curves and the items' effects."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.model_figures import cross_validation_figure, item_effects_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    tables = read_tables(snakemake.input.tables)
    save_figure(cross_validation_figure(tables), snakemake.output.cross_validation)
    save_figure(item_effects_figure(tables, read_json(snakemake.input.plan)["items"]), snakemake.output.item_effects)
