"""Score the held-out patients and each validation study with the frozen models."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.early_improvement.flow import analysis_flow, completers
from moodcourse.analyses.early_improvement.model import EarlyModels
from moodcourse.analyses.early_improvement.performance import judge
from moodcourse.analyses.early_improvement.predict import new_patients, predictions
from moodcourse.data.dataset import Dataset
from moodcourse.data.frames import read_frame
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    models = EarlyModels.load(snakemake.input.model)
    samples = {models.plan.dataset: read_frame(snakemake.input.patients)}
    samples |= {
        other.description.name: new_patients(models, other) for other in Dataset.load_all(snakemake.input.others)
    }
    tables = judge(models, samples)
    tables |= {"flow": analysis_flow(models.plan, samples), "completers": completers(models.plan, samples)}
    for path in snakemake.output.tables:
        write_table(tables[Path(path).stem], path)
    write_table(pd.concat(predictions(models, *sample) for sample in samples.items()), snakemake.output.predictions)
