"""Put one batch of simulated data sets through every scenario of the validation study."""

from typing import TYPE_CHECKING

from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.job import job
from moodcourse.validation.checks import run_checks

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    run_checks(settings["seed"], batch_of(snakemake.wildcards)).to_parquet(snakemake.output[0], index=False)
