"""Repeat the whole fitting procedure without each fold, unless patients were held out."""

from moodcourse.analyses.early_improvement.checks.crossfit import fold_count, folds_of
from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome
from moodcourse.analyses.early_improvement.model import Fit
from moodcourse.analyses.early_improvement.stages.fit import MODEL
from moodcourse.analyses.early_improvement.stages.prepare import PATIENTS
from moodcourse.analyses.stage import Products, Run, Work, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset
from moodcourse.progress import tracked

FOLD_FITS = Work("fold_fits", list[list[Fit]])


@stage(FOLD_FITS)
def crossfit(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    model = run[MODEL]
    patients = run[PATIENTS]
    procedure = Procedure.of(model.plan, run.settings, run.seed)

    def without_each_fold(fit: Fit) -> list[Fit]:
        if not (model.plan.cross_validated and fit.equation):
            return []
        fold = folds_of(patients, fit, fold_count(patients, fit, procedure.folds), run.seed)
        others = (patients.loc[fold.index[fold != number]] for number in tracked(range(fold.max() + 1), "fold"))
        return [fit_outcome(procedure, each, fit.outcome, fit.week, [fit.model])[0].fit for each in others]

    return {FOLD_FITS: [without_each_fold(fit) for fit in tracked(model.fits, "model")]}
