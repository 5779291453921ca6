"""Time bases and the one Gaussian likelihood behind mixed models and their mixtures."""
