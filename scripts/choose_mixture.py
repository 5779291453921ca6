"""Choose among the growth mixtures, and name the classes."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import load_fits, require_fit
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    sample = Sample.learn(Dataset.load(snakemake.input.training[0]), **settings["sample"])
    fits = load_fits(snakemake.input.fits)
    chosen = require_fit(fits, settings["classes"], settings["min_class_share"], settings["chosen_classes"])
    labels = {int(group): label for group, label in settings["labels"].items()}
    ClassModel.of(chosen, sample, settings["sample"]["min_visits"], settings["fast_week"], labels).save(
        snakemake.output.model
    )
