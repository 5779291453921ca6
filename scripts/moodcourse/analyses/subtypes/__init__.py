"""Subtypes that predict long-term course: trees, lassos and clusters of predicted risk, on survey data."""
