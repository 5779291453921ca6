"""What figures and the report call the models."""

from moodcourse.config.pca_model import PcaModelConfig

MODELS = {
    "pca": "PCA model",
    "weibull": "Weibull",
    "inverse_bateman": "Inverse Bateman",
    "weibull_linear": "Weibull plus linear",
    "means": "Means alone",
}
_RULES = {
    "cv": "the fewest within one standard error of the least cross-validated error",
    "cp": "the number with the least Cp",
}


def selection_rule(settings: PcaModelConfig) -> str:
    return "a number fixed by hand" if settings.components else _RULES[settings.selection]
