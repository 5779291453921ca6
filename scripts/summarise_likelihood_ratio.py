"""Turn the simulated statistics into p-values."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.growth_mixture.likelihood_ratio import summarise
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    tests = summarise(pd.concat(map(read_frame, snakemake.input.batches)))
    write_table(tests, snakemake.output[0], read_json(snakemake.input.model)["simulated"])
