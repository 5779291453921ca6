"""Draw one data set's ROC, calibration and decision curves."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.curve_figures import CURVE_FIGURES
from moodcourse.jobs.logs import logged
from moodcourse.reporting.style import save_figure, set_size
from moodcourse.reporting.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    set_size(snakemake.params.settings)
    dataset = snakemake.wildcards.dataset
    tables = {Path(path).stem: read_table(path) for path in snakemake.input.tables}
    tables = {name: table[table["dataset"] == dataset] for name, table in tables.items()}
    for name, draw in CURVE_FIGURES.items():
        save_figure(draw(tables), [path for path in snakemake.output if Path(path).stem == f"{name}_{dataset}"])
