"""Work out the validation study's error rates, and write its page."""

from pathlib import Path

import pandas as pd

from moodcourse.data.frames import read_frame
from moodcourse.jobs.job import job
from moodcourse.reporting.tables import write_table
from moodcourse.validation.summary import page, rates_table

with job(snakemake):
    rates = rates_table(pd.concat(map(read_frame, snakemake.input)))
    write_table(rates.assign(simulated=True), snakemake.output.table)
    Path(snakemake.output.page).write_text(page(rates), "utf-8")
