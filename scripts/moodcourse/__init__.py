"""Who follows which course of depression, does the grouping hold, and can it be told early?

Describe a data frame, fit a method to it, and read the tables that the workflow would write:

    import moodcourse as mc

    data = mc.Dataset.from_frame(frame, subject="id", time="week", score="madrs", scale="madrs")
    fit = mc.GrowthMixture(classes=[1, 2, 3]).fit(data)
    fit.tables["models"]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from moodcourse.analyses.early_improvement.estimator import EarlyImprovement
    from moodcourse.analyses.estimator import FittedAnalysis
    from moodcourse.analyses.fitted import FittedModel, load
    from moodcourse.analyses.growth_mixture.estimator import GrowthMixture
    from moodcourse.analyses.pca_model.estimator import PCAModel
    from moodcourse.analyses.principal_points.estimator import PrincipalPoints
    from moodcourse.analyses.subtypes.estimator import Subtypes
    from moodcourse.analyses.treatment_effect.estimator import TreatmentEffect
    from moodcourse.data.dataset import Dataset
    from moodcourse.data.survey import Survey
    from moodcourse.errors import Refusal

# Each name is imported on first use, so that a job or a command pays only for what it needs.
_HOMES = {
    "Dataset": "data.dataset",
    "EarlyImprovement": "analyses.early_improvement.estimator",
    "FittedAnalysis": "analyses.estimator",
    "FittedModel": "analyses.fitted",
    "GrowthMixture": "analyses.growth_mixture.estimator",
    "PCAModel": "analyses.pca_model.estimator",
    "PrincipalPoints": "analyses.principal_points.estimator",
    "Refusal": "errors",
    "Subtypes": "analyses.subtypes.estimator",
    "Survey": "data.survey",
    "TreatmentEffect": "analyses.treatment_effect.estimator",
    "load": "analyses.fitted",
}
__all__ = [
    "Dataset", "EarlyImprovement", "FittedAnalysis", "FittedModel", "GrowthMixture", "PCAModel", "PrincipalPoints",
    "Refusal", "Subtypes", "Survey", "TreatmentEffect", "load",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'moodcourse' has no attribute '{name}'")
        return getattr(import_module(f"moodcourse.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
