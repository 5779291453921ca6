"""Find the early cut-offs, and freeze them with the classes."""

from dataclasses import replace

from moodcourse.analyses.growth_mixture import tables
from moodcourse.analyses.growth_mixture.model import FittedGrowthMixture
from moodcourse.analyses.growth_mixture.prediction import find_rules, roc_table
from moodcourse.analyses.growth_mixture.stages.choose import CHOSEN
from moodcourse.analyses.stage import ModelFile, Products, Run, stage
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.data.dataset import Dataset

MODEL = ModelFile(FittedGrowthMixture)


@stage(MODEL, tables.ROC)
def freeze(run: Run[GrowthMixtureConfig, Dataset]) -> Products:
    chosen = run[CHOSEN]
    sample = chosen.sample(run.training)
    model = replace(chosen, rules=find_rules(chosen, sample, run.settings.prediction_weeks))
    return {MODEL: model, tables.ROC: roc_table(model, sample)}
