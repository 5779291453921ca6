"""Refit the chosen kind of mixture within each arm."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import load_fits, require_fit
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.analyses.growth_mixture.search import refit_by_arm
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = Sample.learn(Dataset.load(snakemake.input.training[0]), **settings["sample"])
    fits = load_fits(snakemake.input.fits)
    chosen = require_fit(fits, settings["classes"], settings["min_class_share"], settings["chosen_classes"])
    refits = refit_by_arm(sample, chosen, settings["starts"], settings["seed"])
    write_json({arm: [fit.to_json() for fit in fits] for arm, fits in refits.items()}, snakemake.output[0])
