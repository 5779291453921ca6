"""Work out the validation study's error rates, and write its page."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.validation_study.summary import page, rates_table
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    rates = rates_table(pd.concat(map(read_frame, snakemake.input)))
    write_table(rates, snakemake.output.table, simulated=True)
    Path(snakemake.output.page).write_text(page(rates), "utf-8")
