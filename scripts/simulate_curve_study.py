"""Run one batch of replicates of the simulation study."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.study import run_replicates
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    replicates = batch_of(snakemake.wildcards)
    run_replicates(replicates, settings["study_patients"], settings["seed"]).to_parquet(
        snakemake.output[0], index=False
    )
