"""Draw the partition of the training study for one k."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.figures import Study, partition_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    files = snakemake.input
    study = Study.load(int(snakemake.wildcards.k), files.dataset[0], files.classified, files.partitions)
    save_figure(partition_figure(study, read_table(files.means)), snakemake.output)
