"""Find the risk groups again without each trial, and combine the resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.model import Subtypes
from moodcourse.analyses.subtypes.stability import subtype_grouping
from moodcourse.analyses.subtypes.stored import load
from moodcourse.data.frames import read_frame
from moodcourse.data.survey import Survey
from moodcourse.evaluation.stability import judge
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    data, terms = Survey.load(snakemake.input.training[0]), load(list[Candidate], snakemake.input.terms)
    groupings = [subtype_grouping(Subtypes.load(snakemake.input.model), terms, data, settings["seed"])]
    tables = judge(groupings, map(read_frame, snakemake.input.batches), settings["resamples"])
    for table, path in zip(tables, snakemake.output, strict=True):
        write_table(table, path, data.description.simulated)
