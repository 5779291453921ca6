"""Fit the parametric mixed models to all patients, and without each fold."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.folds import draw_folds
from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.parametric import fit_comparators
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, training = snakemake.params.settings, Dataset.load(snakemake.input.training[0])
    layout = Layout.learn(training, settings["by_arm"])
    panel = layout.place(training).panel
    fold = draw_folds(panel, settings["folds"], settings["seed"])
    comparators, estimates = fit_comparators(settings["curves"], layout, panel, fold)
    write_json([each.to_json() for each in comparators], snakemake.output.comparators)
    write_table(estimates, snakemake.output.estimates, layout.simulated)
