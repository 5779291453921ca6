"""Draw one of the figures that need only tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.drawings import DRAWINGS
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.style import save_figure, set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    about = Dataset.load(snakemake.input.training[0]).description
    tables = {Path(path).stem: read_table(path) for path in snakemake.input.tables}
    save_figure(
        DRAWINGS[snakemake.wildcards.drawing](tables, about.scale.axis_label, about.simulated), snakemake.output
    )
