"""Cluster the percentiles for each k, and freeze the chosen solution."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.choice import choose_solution, clusters_table
from moodcourse.analyses.subtypes.clusters import find_centres
from moodcourse.analyses.subtypes.model import HIGH
from moodcourse.analyses.subtypes.portrait import portrait_table
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.scores import Score, profiles
from moodcourse.analyses.subtypes.stored import load
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample, plan, simulated = load_training(snakemake.input.plan, snakemake.input.training[0])
    scores = load(list[Score], snakemake.input.scores)
    points = profiles(scores, sample.answers)
    solutions = find_centres(points, sample.design.weight, settings["k"], settings["starts"], settings["seed"])
    model, aucs = choose_solution(
        sample, plan, scores, solutions, settings["top_percent"], settings["chosen_k"], simulated
    )
    model.save(snakemake.output.model)
    write_table(aucs, snakemake.output.solutions, simulated)
    write_table(clusters_table(sample, scores, solutions), snakemake.output.clusters, simulated)
    high = model.classify(sample.answers)[0] == HIGH
    write_table(portrait_table(sample, plan, high), snakemake.output.portrait, simulated)
