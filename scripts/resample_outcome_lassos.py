"""Refit the lassos, at their chosen penalties, on one batch of resamples of PSUs."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.lassos import resample_lassos
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.analyses.subtypes.stored import load
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    sample = load_training(snakemake.input.plan, snakemake.input.training[0])[0]
    lassos, terms = [load(Lasso, path) for path in snakemake.input.lassos], load(list[Candidate], snakemake.input.terms)
    replicates = batch_of(snakemake.wildcards)
    selected = resample_lassos(sample, lassos, terms, snakemake.params.settings["seed"], replicates)
    selected.to_parquet(snakemake.output[0], index=False)
