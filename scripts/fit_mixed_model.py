"""Fit the distribution of curves."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.curves import components_table, estimates_table, fit_population
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    population, tried = fit_population(
        Dataset.load(snakemake.input.training[0]),
        settings["basis"],
        random=settings["random"],
        estimation=settings["estimation"],
        min_visits=settings["min_visits"],
        period_weeks=settings["period_weeks"],
    )
    write_json(population.to_json(), snakemake.output.population)
    write_table(tried, snakemake.output.models, population.simulated)
    write_table(estimates_table(population.model), snakemake.output.estimates, population.simulated)
    write_table(components_table(population.model), snakemake.output.components, population.simulated)
