"""Draw the points with their bands over resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.figures import stability_figure
from moodcourse.data.dataset import Description
from moodcourse.jobs.logs import logged
from moodcourse.reporting.style import save_figure, set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    score_label = Description.load(snakemake.input.training[0]).scale.axis_label
    save_figure(
        stability_figure(read_table(snakemake.input.summary), read_table(snakemake.input.bands), score_label),
        snakemake.output,
    )
