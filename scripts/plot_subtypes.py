"""Draw the clusters' profiles and the high-risk group's relative risks."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.figures import profiles_figure, risks_figure
from moodcourse.jobs.logs import logged
from moodcourse.reporting.figure_files import save_figure
from moodcourse.reporting.style import set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    clusters, solutions, screening, crossfitted = map(read_table, snakemake.input)
    save_figure(profiles_figure(clusters, solutions), snakemake.output.profiles)
    save_figure(risks_figure(screening, crossfitted), snakemake.output.risks)
