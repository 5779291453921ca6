"""Contrast each arm with the control, under each assumption about those who left."""

from moodcourse.analyses.treatment_effect.stages.contrast import contrast
from moodcourse.jobs.stages import run_stage

run_stage(snakemake, contrast)
