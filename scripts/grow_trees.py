"""Grow each outcome's ensemble of trees."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.forest import trees_table
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.stored import save
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.config.subtypes import TreesConfig
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample, plan, simulated = load_training(snakemake.input.plan, snakemake.input.training[0])
    forests = grow_forests(sample, plan, TreesConfig(**settings["trees"]), settings["seed"])
    save(forests, snakemake.output.forests)
    write_table(trees_table(forests), snakemake.output.table, simulated)
