"""Draw one data set's ROC, calibration and decision curves."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.curve_figures import CURVE_FIGURES
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figures
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    dataset = snakemake.wildcards.dataset
    tables = read_tables(snakemake.input.tables)
    tables = {name: table[table["dataset"] == dataset] for name, table in tables.items()}
    save_figures(((f"{name}_{dataset}", draw(tables)) for name, draw in CURVE_FIGURES.items()), snakemake.output)
