"""Draw the continuum test and the effect of informative drop-out."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.check_figures import continuum_figure, dropout_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figures
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    set_size(settings)
    tables = read_tables(snakemake.input)
    simulated = bool(tables["continuum"]["simulated"].any())
    figures = {"continuum": continuum_figure(tables, simulated), "dropout": dropout_figure(tables, simulated)}
    save_figures(figures.items(), snakemake.output)
