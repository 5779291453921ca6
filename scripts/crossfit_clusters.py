"""Cluster and choose k again without each fold, and judge the groups that the folds are put in."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.crossfit import cluster_and_choose, out_of_fold
from moodcourse.analyses.subtypes.folds import held_out
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.analyses.subtypes.stored import load
from moodcourse.jobs.logs import logged
from moodcourse.progress import tracked
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = {key: value for key, value in snakemake.params.settings.items() if key != "code"}
    sample, plan, simulated = load_training(snakemake.input.plan, snakemake.input.training[0])
    by_fold = load(list[list[Lasso]], snakemake.input.lassos)
    folds = held_out(sample, len(by_fold), settings["seed"])
    models = [
        cluster_and_choose(sample.take(~fold), plan, lassos, **settings)
        for fold, lassos in zip(folds, tracked(by_fold, "fold"), strict=True)
    ]
    screening, aucs = out_of_fold(sample, folds, models, settings["top_percent"])
    write_table(screening, snakemake.output.screening, simulated)
    write_table(aucs, snakemake.output.auc, simulated)
