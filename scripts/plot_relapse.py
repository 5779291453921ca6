"""Draw relapse by group in one window."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.figures import Study, relapse_figure
from moodcourse.analyses.principal_points.windows import Window
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    settings = snakemake.params.settings
    files = snakemake.input
    study = Study.load(read_json(files.model)["k"], files.dataset[0], files.classified, files.partitions)
    figure = relapse_figure(study, Window(*settings["window"]), read_table(files.tests), read_table(files.curves))
    save_figure(figure, snakemake.output)
