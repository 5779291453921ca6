"""Draw a validation study under the frozen partition."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.figures import Study, partition_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    files = snakemake.input
    study = Study.load(read_json(files.model)["k"], files.dataset[0], files.classified, files.partitions)
    save_figure(partition_figure(study, read_table(files.means)), snakemake.output)
