"""Contrast each arm with the control, under each assumption about those who left."""

from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.analyses.treatment_effect import tables
from moodcourse.analyses.treatment_effect.sensitivity import Sensitivity, check_sensitivity
from moodcourse.analyses.treatment_effect.stages.fit import fitted
from moodcourse.config.treatment_effect import TreatmentEffectConfig
from moodcourse.data.dataset import Dataset


@stage(tables.CONTRASTS, tables.TIPPING_POINT, tables.SHIFTS)
def contrast(run: Run[TreatmentEffectConfig, Dataset]) -> Products:
    model = fitted(run)
    checks = check_sensitivity(model) if run.settings.sensitivity else Sensitivity([], [], [])
    return {
        tables.CONTRASTS: tables.CONTRASTS.frame([*model.contrasts(), *checks.contrasts]),
        tables.TIPPING_POINT: tables.TIPPING_POINT.frame(checks.tipping_points),
        tables.SHIFTS: tables.SHIFTS.frame(checks.shifts),
    }
