"""Write a built-in cohort as the files that a user would bring."""

from moodcourse.jobs.job import job
from moodcourse.simulation.cohorts import write_cohort

with job(snakemake) as settings:
    write_cohort(settings["simulate"], snakemake.output[0], settings["seed"], settings["patients"])
