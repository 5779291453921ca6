"""Put one batch of simulated data sets through every scenario of the validation study."""

from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.job import job
from moodcourse.validation.checks import run_checks

with job(snakemake) as settings:
    run_checks(settings["seed"], batch_of(snakemake.wildcards)).to_parquet(snakemake.output[0], index=False)
