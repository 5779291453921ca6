"""The figures, drawn from saved results."""
