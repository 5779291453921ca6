"""The Python interface to `principal_points`."""

from moodcourse.analyses.estimator import Estimator
from moodcourse.analyses.principal_points.stages.assign import assign
from moodcourse.analyses.principal_points.stages.bootstrap import bootstrap
from moodcourse.analyses.principal_points.stages.describe import describe
from moodcourse.analyses.principal_points.stages.fit import fit
from moodcourse.analyses.principal_points.stages.place import place
from moodcourse.analyses.principal_points.stages.replicate import replicate
from moodcourse.analyses.principal_points.stages.validate import validate
from moodcourse.config.principal_points import PrincipalPointsConfig
from moodcourse.data.dataset import Dataset


class PrincipalPoints(Estimator[PrincipalPointsConfig, Dataset]):
    """The k curves that best represent one population, and relapse within their groups.

    Examples
    --------
    >>> import moodcourse as mc
    >>> from moodcourse.simulation.reading import read_cohort
    >>> data = read_cohort("fluoxetine_study_a", patients=300)  # simulated; for your own, see Dataset.from_frame
    >>> fit = mc.PrincipalPoints(k=[3, 4], chosen_k=4).fit(data)
    >>> fit.tables["explained_variance"]["k"].tolist()
    [3, 4]
    >>> sorted(fit.predict(data)["group"].unique().tolist())
    [1, 2, 3, 4]
    """

    config = PrincipalPointsConfig
    stages = (fit, place, assign, validate, bootstrap, replicate, describe)
