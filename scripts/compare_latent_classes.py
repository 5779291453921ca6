"""Choose the number of latent classes, and set them against the mixture."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.fits import choose_fit, load_fits
from moodcourse.analyses.growth_mixture.latent import compare_latent_classes
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    model = ClassModel.load(snakemake.input.model)
    sample = model.sample(Dataset.load(snakemake.input.training[0]))
    fits = load_fits(snakemake.input.fits)
    latent = choose_fit(
        fits, settings["latent_classes"], settings["min_class_share"], settings["chosen_latent_classes"]
    )
    for table, path in zip(compare_latent_classes(latent, model, sample), snakemake.output, strict=True):
        write_table(table, path, model.simulated)
