"""Describe the members of each class."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.characteristics import Members, arms_table
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.response import response_table
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    members = Members(model, sample)
    write_table(members.baseline(settings["baseline"]), snakemake.output.baseline, model.simulated)
    write_table(arms_table(sample), snakemake.output.arms, model.simulated)
    write_table(response_table(sample), snakemake.output.response, model.simulated)
    write_table(members.course(), snakemake.output.course, model.simulated)
    write_table(members.withdrawals(settings["withdrawal"]), snakemake.output.withdrawals, model.simulated)
    write_table(members.adverse_events(settings["adverse_events"]), snakemake.output.events, model.simulated)
