"""Seeded cohorts with the design and size of the published studies."""
