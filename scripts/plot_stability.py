"""Draw the groups with their bands over resamples."""

from typing import TYPE_CHECKING

from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.stability_figure import stability_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    set_size(settings)
    summary, bands = read_table(snakemake.input.summary), read_table(snakemake.input.bands)
    save_figure(stability_figure(summary, bands, settings["score_label"]), snakemake.output)
