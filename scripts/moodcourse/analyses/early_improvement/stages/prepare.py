"""Apply the inclusion rules, and draw the one split of all patients if there are enough of them."""

from dataclasses import replace

import pandas as pd

from moodcourse.analyses.early_improvement import tables
from moodcourse.analyses.early_improvement.patients import outcome_column, prepare_patients
from moodcourse.analyses.early_improvement.plan import ENOUGH_EVENTS, Plan, draw_plan
from moodcourse.analyses.stage import Frame, Products, Run, Work, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset

PLAN = Work("plan", Plan)
PATIENTS = Frame("patients/prepared.parquet")


@stage(PLAN, PATIENTS, tables.SPLIT)
def prepare(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    settings = run.settings
    plan, split = draw_plan(run.training, settings, run.seed)
    patients = prepare_patients(plan, run.training, split)
    primary = outcome_column(settings.outcomes[0], plan.outcome_weeks[0])
    too_few = _expected_in_split(patients, primary, settings.held_out) < ENOUGH_EVENTS
    if settings.validation == "cross_validation" or (settings.validation == "auto" and too_few):
        plan, split = draw_plan(run.training, settings.model_copy(update={"held_out": 0}), run.seed)
        plan = replace(plan, cross_validated=True)
        patients = prepare_patients(plan, run.training, split)
    return {PLAN: plan, PATIENTS: patients, tables.SPLIT: split}


def _expected_in_split(patients: pd.DataFrame, outcome: str, held_out: float) -> float:
    """Treated patients with the rarer result. Counted in the training patients, so that the others have no say."""
    observed = patients.query("treated and not held_out")[outcome]
    return float(min((observed == 0).sum(), (observed == 1).sum()) * held_out / (1 - held_out))
