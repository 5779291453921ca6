"""Draw the forest plot of the trials that were left out."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.model_figures import trials_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    save_figure(
        trials_figure(read_table(snakemake.input.trials), read_table(snakemake.input.summary)), snakemake.output
    )
