"""The Python interface to `early_improvement`."""

from moodcourse.analyses.early_improvement.stages.crossfit import crossfit
from moodcourse.analyses.early_improvement.stages.describe import describe
from moodcourse.analyses.early_improvement.stages.fit import fit
from moodcourse.analyses.early_improvement.stages.leave_out import leave_out
from moodcourse.analyses.early_improvement.stages.prepare import prepare
from moodcourse.analyses.early_improvement.stages.replicate import replicate
from moodcourse.analyses.early_improvement.stages.reselect import reselect
from moodcourse.analyses.early_improvement.stages.validate import validate
from moodcourse.analyses.estimator import Estimator
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset


class EarlyImprovement(Estimator[EarlyImprovementConfig, Dataset]):
    """Whether early improvement in single items predicts response better than that in the total.

    Examples
    --------
    >>> import moodcourse as mc
    >>> from moodcourse.simulation.reading import read_cohort
    >>> data = read_cohort("antidepressant_trials", patients=1000)  # simulated; for your own, see Dataset.from_frame
    >>> fit = mc.EarlyImprovement(outcomes="response", outcome_weeks=6, models=["total", "items"]).fit(data)
    >>> fit.tables["performance"][["outcome", "week", "model"]]
        outcome  week  model
    0  response   6.0  total
    1  response   6.0  items
    """

    config = EarlyImprovementConfig
    stages = (prepare, fit, crossfit, validate, leave_out, reselect, replicate, describe)
