"""Fit and cross-validate every number of components."""

from moodcourse.analyses.pca_model.candidates import Candidates
from moodcourse.analyses.pca_model.folds import draw_folds
from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.selection import fit_candidates
from moodcourse.analyses.stage import Products, Run, Work, stage
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset

LAYOUT = Work("layout", Layout)
CANDIDATES = Work("candidates", Candidates)


@stage(LAYOUT, CANDIDATES)
def fit(run: Run[PcaModelConfig, Dataset]) -> Products:
    layout = Layout.learn(run.training, run.settings.by_arm)
    panel = layout.place(run.training).panel
    fold = draw_folds(panel, run.settings.folds, run.seed)
    return {LAYOUT: layout, CANDIDATES: fit_candidates(panel, fold, run.settings.max_components)}
