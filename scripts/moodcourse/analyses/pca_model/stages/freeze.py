"""Choose the number of components, and store that model with its tables."""

from moodcourse.analyses.pca_model import tables
from moodcourse.analyses.pca_model.estimates import components_table, loadings_table, means_table, variances_table
from moodcourse.analyses.pca_model.model import FittedPCAModel
from moodcourse.analyses.pca_model.stages.fit import CANDIDATES, LAYOUT
from moodcourse.analyses.stage import ModelFile, Products, Run, stage
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset

MODEL = ModelFile(FittedPCAModel)


@stage(MODEL, tables.COMPONENTS, tables.VARIANCES, tables.MEANS, tables.LOADINGS)
def freeze(run: Run[PcaModelConfig, Dataset]) -> Products:
    candidates = run[CANDIDATES]
    chosen = candidates.choose(run.settings.selection, run.settings.components)
    frozen = FittedPCAModel(run[LAYOUT], candidates.models[chosen - 1])
    panel = frozen.layout.place(run.training).panel
    return {
        MODEL: frozen,
        tables.COMPONENTS: components_table(candidates, chosen),
        tables.VARIANCES: variances_table(candidates.eigenvalues, frozen.model),
        tables.MEANS: means_table(frozen, panel),
        tables.LOADINGS: loadings_table(frozen.model, panel),
    }
