"""Fit the repeated-measures model, and give its means and the effect in each trial or site."""

from moodcourse.analyses.treatment_effect.stages.fit import fit
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, fit)
