"""Store the models of all outcomes, and tabulate their fits."""

from pathlib import Path
from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.model import EarlyModels
from moodcourse.analyses.early_improvement.plan import Plan
from moodcourse.analyses.early_improvement.results import fit_tables, load_fitted
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    plan = Plan.from_json(read_json(snakemake.input.plan))
    fitted = [each for path in snakemake.input.fits for each in load_fitted(path)]
    fitted.sort(key=lambda each: plan.outcome_weeks.index(each.fit.week))
    tables = fit_tables(fitted)
    EarlyModels(plan, tuple(each.fit for each in fitted)).save(snakemake.output.model)
    for path in snakemake.output.tables:
        write_table(tables[Path(path).stem], path, plan.simulated)
