"""Test the baseline covariates."""

from typing import TYPE_CHECKING

from moodcourse.analyses.principal_points.covariates import covariate_tests
from moodcourse.analyses.principal_points.curves import Population
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    population = Population.from_json(read_json(snakemake.input.population))
    tests = covariate_tests(population, Dataset.load(snakemake.input.training[0]))
    write_table(tests, snakemake.output[0], population.simulated)
