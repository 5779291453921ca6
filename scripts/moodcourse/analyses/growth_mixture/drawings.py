"""The figures that are drawn from tables alone, by file name."""

from moodcourse.analyses.growth_mixture import diagnostics, figures

DRAWINGS = {
    "selection": diagnostics.selection_figure,
    "mean_curves": diagnostics.mean_curves_figure,
    "starts": diagnostics.starts_figure,
    "latent_classes": figures.latent_classes_figure,
    "roc": figures.roc_figure,
    "by_arm": figures.by_arm_figure,
}
