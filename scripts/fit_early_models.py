"""Fit every model of one outcome to the training patients."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome
from moodcourse.analyses.early_improvement.plan import Plan
from moodcourse.analyses.early_improvement.results import save_fitted
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    plan, patients = Plan.from_json(read_json(snakemake.input.plan)), read_frame(snakemake.input.patients)
    procedure = Procedure(plan, **settings["procedure"])
    training, outcome = patients[~patients["held_out"]], settings["target"]
    fitted = [fit_outcome(procedure, training, outcome, week, settings["models"]) for week in plan.outcome_weeks]
    save_fitted([each for models in fitted for each in models], snakemake.output[0])
