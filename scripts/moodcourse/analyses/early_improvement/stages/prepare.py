"""Apply the inclusion rules, and draw the one split of all patients."""

from moodcourse.analyses.early_improvement import tables
from moodcourse.analyses.early_improvement.patients import prepare_patients
from moodcourse.analyses.early_improvement.plan import Plan, draw_plan
from moodcourse.analyses.stage import Frame, Products, Run, Work, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset

PLAN = Work("plan", Plan)
PATIENTS = Frame("patients/prepared.parquet")


@stage(PLAN, PATIENTS, tables.SPLIT)
def prepare(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    plan, split = draw_plan(run.training, run.settings, run.seed)
    return {PLAN: plan, PATIENTS: prepare_patients(plan, run.training, split), tables.SPLIT: split}
