"""The methods, one package each, and what they share: stages, estimators and fitted models."""
