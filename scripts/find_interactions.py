"""Count the conjunctions that recur in the trees, and list the terms that the lassos are offered."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.forest import Forests, TermRules, candidate_terms, interactions_table
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.stored import load, save
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    _, plan, simulated = load_training(snakemake.input.plan, snakemake.input.training[0])
    forests, rules = load(Forests, snakemake.input.forests), TermRules(**snakemake.params.settings["rules"])
    save(candidate_terms(plan, forests, rules), snakemake.output.terms)
    write_table(interactions_table(forests, rules.recurrence), snakemake.output.table, simulated)
