"""Apply the frozen classes and cut-offs to every data set."""

import pandas as pd

from moodcourse.analyses.growth_mixture import tables
from moodcourse.analyses.growth_mixture.characteristics import means_table, sizes_table
from moodcourse.analyses.growth_mixture.prediction import resample_rules, rules_table
from moodcourse.analyses.growth_mixture.stages.freeze import MODEL
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.flow import FLOW


@stage(tables.ASSIGNMENTS, tables.CLASSES, tables.FITTED_MEANS, tables.PREDICTION_RULES, FLOW)
def classify(run: Run[GrowthMixtureConfig, Dataset]) -> Products:
    model = run[MODEL]
    samples = [model.sample(dataset) for dataset in run.datasets]
    resamples = resample_rules(model, samples[0], run.seed, range(run.settings.bootstrap.cutoffs))
    flows = [
        model.select(each).flow.assign(simulated=model.simulated or each.description.simulated) for each in run.datasets
    ]
    return {
        tables.ASSIGNMENTS: pd.concat(map(model.assign, samples)),
        tables.CLASSES: pd.concat(sizes_table(model, sample) for sample in samples),
        tables.FITTED_MEANS: pd.concat(means_table(model, sample) for sample in samples),
        tables.PREDICTION_RULES: rules_table(model, samples, [resamples]),
        FLOW: pd.concat(flows),
    }
