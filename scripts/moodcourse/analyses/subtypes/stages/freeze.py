"""Cluster the predictions for each k, and freeze the chosen solution."""

from dataclasses import replace

from moodcourse.analyses.stage import ModelFile, Products, Run, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.choice import cluster, clusters_table
from moodcourse.analyses.subtypes.model import HIGH, FittedSubtypes
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.portrait import portrait_table
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.stages.fit import LASSOS
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

MODEL = ModelFile(FittedSubtypes)


@stage(MODEL, tables.SOLUTIONS, tables.CLUSTERS, tables.PORTRAIT)
def freeze(run: Run[SubtypesConfig, Survey]) -> Products:
    sample = training_sample(run.training, Plan.of(run.settings))
    model, solutions, aucs = cluster(sample, run[LASSOS], run.settings.k, run.settings, run.seed)
    return {
        MODEL: replace(model, simulated=run.training.description.simulated),
        tables.SOLUTIONS: aucs,
        tables.CLUSTERS: clusters_table(sample, model.scores, solutions),
        tables.PORTRAIT: portrait_table(sample, model.plan, model.classify(sample.answers)[0] == HIGH),
    }
