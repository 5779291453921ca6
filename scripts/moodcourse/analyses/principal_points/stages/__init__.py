"""The steps of the analysis. Each is one job of the workflow, and Python runs the very same ones."""
