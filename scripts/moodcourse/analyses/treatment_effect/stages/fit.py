"""Fit the repeated-measures model, and give its means and the effect in each trial or site."""

from moodcourse.analyses.stage import ModelFile, Products, Run, stage
from moodcourse.analyses.treatment_effect import tables
from moodcourse.analyses.treatment_effect.mmrm import Mmrm
from moodcourse.analyses.treatment_effect.model import FittedTreatmentEffect
from moodcourse.analyses.treatment_effect.strata import heterogeneity_table, strata_table
from moodcourse.analyses.treatment_effect.trial import Trial
from moodcourse.config.treatment_effect import TreatmentEffectConfig
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.flow import FLOW

MODEL = ModelFile(FittedTreatmentEffect)


def fitted(run: Run[TreatmentEffectConfig, Dataset]) -> Mmrm:
    """The fit takes milliseconds, so a later stage repeats it, and no sums of a few patients' data are stored."""
    settings = run.settings
    return Mmrm.of(Trial.of(run.training, settings.week, settings.adjust_for, settings.site, settings.trial_by_visit))


@stage(MODEL, tables.MODEL_FIT, tables.MEANS, tables.STRATA, tables.HETEROGENEITY, FLOW)
def fit(run: Run[TreatmentEffectConfig, Dataset]) -> Products:
    model = fitted(run)
    strata = strata_table(model)
    return {
        MODEL: FittedTreatmentEffect.of(model),
        tables.MODEL_FIT: model.description(),
        tables.MEANS: model.means(),
        tables.STRATA: strata,
        tables.HETEROGENEITY: heterogeneity_table(strata),
        FLOW: model.trial.flow(run.training),
    }
