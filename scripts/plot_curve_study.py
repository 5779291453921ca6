"""Draw the simulation study."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.figures import study_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    save_figure(study_figure(read_table(snakemake.input[0])), snakemake.output)
