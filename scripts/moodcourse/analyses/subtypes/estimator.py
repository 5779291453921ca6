"""The Python interface to `subtypes`."""

from moodcourse.analyses.estimator import Estimator
from moodcourse.analyses.subtypes.stages.bootstrap import bootstrap
from moodcourse.analyses.subtypes.stages.classify import classify
from moodcourse.analyses.subtypes.stages.count import count
from moodcourse.analyses.subtypes.stages.crossfit import crossfit
from moodcourse.analyses.subtypes.stages.describe import describe
from moodcourse.analyses.subtypes.stages.fit import fit
from moodcourse.analyses.subtypes.stages.freeze import freeze
from moodcourse.analyses.subtypes.stages.grow import grow
from moodcourse.analyses.subtypes.stages.replicate import replicate
from moodcourse.analyses.subtypes.stages.reselect import reselect
from moodcourse.analyses.subtypes.stages.validate import validate
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey


class Subtypes(Estimator[SubtypesConfig, Survey]):
    """Which answers in a survey predict long-term course, and who is at high risk.

    Examples
    --------
    >>> import moodcourse as mc
    >>> from moodcourse.simulation.survey_analysis import simulated_survey
    >>> survey = simulated_survey(respondents=1500)  # for your own, see Survey.from_frame
    >>> outcomes = {"persistence": {"count": "episode_years", "exposure": "years"}}
    >>> method = mc.Subtypes(predictors=["panic", "suicidality"], outcomes=outcomes, trees={"number": 10})
    >>> method.fit(survey).tables["groups"]["label"].tolist()
    ['low risk', 'intermediate risk', 'high risk']
    """

    config = SubtypesConfig
    stages = (count, grow, fit, freeze, classify, crossfit, validate, reselect, bootstrap, replicate, describe)
