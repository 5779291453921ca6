"""Find the risk groups again in one batch of resamples."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.model import Subtypes
from moodcourse.analyses.subtypes.stability import subtype_grouping
from moodcourse.analyses.subtypes.stored import load
from moodcourse.data.survey import Survey
from moodcourse.evaluation.stability import resample
from moodcourse.jobs.batch import batch_of
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    data, terms = Survey.load(snakemake.input.training[0]), load(list[Candidate], snakemake.input.terms)
    groupings = [subtype_grouping(Subtypes.load(snakemake.input.model), terms, data, settings["seed"])]
    resample(groupings, batch_of(snakemake.wildcards)).to_parquet(snakemake.output[0], index=False)
