"""Grow the trees again without each fold."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.folds import held_out
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.stored import save
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.config.subtypes import TreesConfig
from moodcourse.jobs.logs import logged
from moodcourse.progress import tracked

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample, plan, _ = load_training(snakemake.input.plan, snakemake.input.training[0])
    folds, trees = held_out(sample, settings["crossfit_folds"], settings["seed"]), TreesConfig(**settings["trees"])
    save(
        [grow_forests(sample.take(~fold), plan, trees, settings["seed"]) for fold in tracked(folds, "fold")],
        snakemake.output[0],
    )
