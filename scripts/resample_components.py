"""Estimate the components again on resamples of patients."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.model import Frozen
from moodcourse.analyses.pca_model.stability import resample_components
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, frozen = snakemake.params.settings, Frozen.load(snakemake.input.model)
    panel = frozen.layout.place(Dataset.load(snakemake.input.training[0])).panel
    summary, bands = resample_components(frozen.model, panel, settings["bootstrap"], settings["seed"])
    write_table(summary, snakemake.output.summary, frozen.layout.simulated)
    write_table(bands, snakemake.output.bands, frozen.layout.simulated)
