"""Draw the points given the values of covariates."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.figures import given_figure
from moodcourse.data.dataset import Description
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    score_label = Description.load(snakemake.input.training[0]).scale.axis_label
    save_figure(given_figure(read_table(snakemake.input.curves), score_label), snakemake.output)
