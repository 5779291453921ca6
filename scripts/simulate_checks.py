"""Put one batch of simulated data sets through every scenario of the validation study."""

from typing import TYPE_CHECKING

from moodcourse.analyses.validation_study.checks import run_checks
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    run_checks(settings["seed"], batch_of(snakemake.wildcards)).to_parquet(snakemake.output[0], index=False)
