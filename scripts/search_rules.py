"""Find the early cut-offs, and freeze them with the classes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.prediction import find_rules, roc_table
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    model = replace(model, rules=find_rules(model, sample, settings["prediction_weeks"]))
    model.save(snakemake.output.model)
    write_table(roc_table(model, sample), snakemake.output.roc, model.simulated)
