"""What figures and the report call the models."""

MODELS = {
    "pca": "PCA model",
    "weibull": "Weibull",
    "inverse_bateman": "Inverse Bateman",
    "weibull_linear": "Weibull plus linear",
    "means": "Means alone",
}
