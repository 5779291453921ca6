"""Fit one outcome's lasso at the penalty with the least cross-validated deviance."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.lassos import fit_lasso
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.stored import load, save
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = load_training(snakemake.input.plan, snakemake.input.training[0])[0]
    terms = load(list[Candidate], snakemake.input.terms)
    save(
        fit_lasso(sample, snakemake.wildcards.outcome, terms, settings["folds"], settings["seed"]), snakemake.output[0]
    )
