"""Fit and cross-validate every number of components."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.folds import draw_folds
from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.selection import fit_candidates
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, training = snakemake.params.settings, Dataset.load(snakemake.input.training[0])
    layout = Layout.learn(training, settings["by_arm"])
    panel = layout.place(training).panel
    fold = draw_folds(panel, settings["folds"], settings["seed"])
    fit_candidates(panel, fold, settings["max_components"]).save(snakemake.output.candidates)
    write_json(layout.to_json(), snakemake.output.layout)
