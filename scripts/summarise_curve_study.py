"""Pool the replicates of the simulation study."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.pca_model.study_summary import summarise_study
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_table(summarise_study(pd.concat(map(read_frame, snakemake.input))), snakemake.output[0], simulated=True)
