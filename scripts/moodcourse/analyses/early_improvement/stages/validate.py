"""Score the held-out patients and each validation study with the frozen models."""

import pandas as pd

from moodcourse.analyses.early_improvement import tables
from moodcourse.analyses.early_improvement.flow import analysis_flow, completers
from moodcourse.analyses.early_improvement.model import new_patients, predictions
from moodcourse.analyses.early_improvement.performance import JUDGED, judge
from moodcourse.analyses.early_improvement.stages.fit import MODEL
from moodcourse.analyses.early_improvement.stages.prepare import PATIENTS
from moodcourse.analyses.stage import Products, Run, stage
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.data.dataset import Dataset
from moodcourse.reporting.flow import FLOW


@stage(tables.PREDICTIONS, tables.COMPLETERS, FLOW, *JUDGED)
def validate(run: Run[EarlyImprovementConfig, Dataset]) -> Products:
    model = run[MODEL]
    samples = {model.plan.dataset: run[PATIENTS]}
    samples |= {other.description.name: new_patients(model, other) for other in run.datasets[1:]}
    return {
        **judge(model, samples),
        tables.PREDICTIONS: pd.concat(predictions(model, *sample) for sample in samples.items()),
        tables.COMPLETERS: completers(model.plan, samples),
        FLOW: analysis_flow(model.plan, samples),
    }
