"""Draw one of the figures that the config can turn off."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.figures import DRAWINGS
from moodcourse.data.dataset import Description
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    about = Description.load(snakemake.input.training[0])
    tables = read_tables(snakemake.input.tables)
    save_figure(
        DRAWINGS[snakemake.wildcards.drawing](tables, about.scale.axis_label, about.simulated), snakemake.output
    )
