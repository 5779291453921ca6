"""The Python interface to `pca_model`."""

from moodcourse.analyses.estimator import Estimator
from moodcourse.analyses.pca_model.stages.describe import describe
from moodcourse.analyses.pca_model.stages.fit import fit
from moodcourse.analyses.pca_model.stages.fit_curves import fit_curves
from moodcourse.analyses.pca_model.stages.freeze import freeze
from moodcourse.analyses.pca_model.stages.replicate import replicate
from moodcourse.analyses.pca_model.stages.simulate import simulate
from moodcourse.analyses.pca_model.stages.validate import validate
from moodcourse.config.pca_model import PcaModelConfig
from moodcourse.data.dataset import Dataset


class PCAModel(Estimator[PcaModelConfig, Dataset]):
    """The shapes that patients' curves take, and their forecasts beside those of parametric curves.

    Examples
    --------
    >>> import moodcourse as mc
    >>> from moodcourse.simulation.reading import read_cohort
    >>> data = read_cohort("phase_two_trial", patients=200)  # simulated; for your own, see Dataset.from_frame
    >>> fit = mc.PCAModel(components=2, folds=3).fit(data)
    >>> fit.tables["components"].query("chosen")["components"].tolist()
    [2]
    >>> "forecast" in fit.predict(data)
    True
    """

    config = PcaModelConfig
    stages = (fit, fit_curves, freeze, validate, simulate, replicate, describe)
