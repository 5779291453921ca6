"""Tabulate the lassos, turn their predictions into percentiles, and check for one common factor."""

from typing import TYPE_CHECKING

from moodcourse.analyses.subtypes.coefficients import coefficients_table, lassos_table
from moodcourse.analyses.subtypes.factor import factor_check
from moodcourse.analyses.subtypes.forest import Candidate
from moodcourse.analyses.subtypes.sample import load_training
from moodcourse.analyses.subtypes.scores import Lasso, Score
from moodcourse.analyses.subtypes.stored import load, save
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    sample, _, simulated = load_training(snakemake.input.plan, snakemake.input.training[0])
    lassos, terms = [load(Lasso, path) for path in snakemake.input.lassos], load(list[Candidate], snakemake.input.terms)
    save([Score.learn(lasso, sample) for lasso in lassos], snakemake.output.scores)
    correlations, loadings = factor_check(sample, lassos)
    write_table(coefficients_table(sample, lassos, terms), snakemake.output.coefficients, simulated)
    write_table(lassos_table(sample, lassos), snakemake.output.lassos, simulated)
    write_table(correlations, snakemake.output.correlations, simulated)
    write_table(loadings, snakemake.output.loadings, simulated)
