"""Choose the terms and fit the lassos again without each fold."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.folds import held_out
from moodcourse.analyses.subtypes.forest import Forests, TermRules
from moodcourse.analyses.subtypes.lassos import fit_lassos
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.stored import load, save
from moodcourse.jobs.logs import logged
from moodcourse.progress import tracked

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample, plan, _ = load_training(snakemake.input.plan, snakemake.input.training[0])
    by_fold, rules = load(list[Forests], snakemake.input.forests), TermRules(**settings["rules"])
    lassos = [
        fit_lassos(sample.take(~fold), plan, forests, rules, settings["folds"], settings["seed"])
        for fold, forests in zip(
            held_out(sample, len(by_fold), settings["seed"]), tracked(by_fold, "fold"), strict=True
        )
    ]
    save(lassos, snakemake.output[0])
