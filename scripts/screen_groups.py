"""Apply the frozen model to every survey: groups, screening statistics and symptoms."""

from typing import TYPE_CHECKING

import pandas as pd

from moodcourse.analyses.subtypes.application import apply_model
from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.model import Subtypes
from moodcourse.analyses.subtypes.predict import assignments
from moodcourse.analyses.subtypes.stored import load
from moodcourse.data.survey import Survey
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    model, terms = Subtypes.load(snakemake.input.model), load(list[Candidate], snakemake.input.terms)
    surveys = Survey.load_all(snakemake.input.surveys)
    assigned = pd.concat(assignments(model, survey) for survey in surveys)
    write_table(assigned.dropna(subset="group").drop(columns="note"), snakemake.output.assignments)
    results = [apply_model(model, survey, terms) for survey in surveys]
    for name in results[0]:
        write_table(pd.concat([tables[name] for tables in results]), snakemake.output[name])
