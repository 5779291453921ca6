"""Compare relapse on drug and placebo in every group and window."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.relapse import compare_relapse
from moodcourse.analyses.principal_points.windows import Window
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    classified = map(read_frame, snakemake.input.classified)
    studies = list(zip(Dataset.load_all(snakemake.input.datasets), classified, strict=True))
    tables = compare_relapse(
        studies, read_table(snakemake.input.points), [Window(*window) for window in settings["windows"]]
    )
    write_table(tables.by_group, snakemake.output.by_group)
    write_table(tables.overall, snakemake.output.overall)
    write_table(tables.curves, snakemake.output.curves)
